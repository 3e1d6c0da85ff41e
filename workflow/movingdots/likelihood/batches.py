"""Settings come in batches, in which most differ from another in one parameter only."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from movingdots.circular import Array

# Keeps the arrays in hand near the processor's cache, and memory bounded.
_ELEMENTS_AT_ONCE = 120_000


def _stacked(fields: Sequence[Array]) -> Array:
    table = np.empty((len(fields), *np.broadcast(*fields).shape))
    for row, field in enumerate(fields):
        table[row] = field
    return table


def _run_starts(table: Array) -> Array:
    """Marks the stimuli, on the last axis, at which any field changes in any setting."""
    return np.append(True, (table[..., 1:] != table[..., :-1]).any(axis=(0, 1)))


def distinct(*fields: Array) -> tuple[Array, Array]:
    """The combinations that occur in arrays of (setting, stimulus), and where each does.

    The combinations are (field, combination, 1). The index has the arrays' shape.
    """
    table = _stacked(fields)
    if table.shape[2] > 8 and not (starts := _run_starts(table)).all():
        combinations, index = distinct(*table[..., starts])
        return combinations, index[:, starts.cumsum() - 1]
    # At these sizes a dict takes a fraction of the time of np.unique.
    seen: dict[tuple[float, ...], int] = {}
    columns = zip(*table.reshape(len(fields), -1).tolist(), strict=True)
    index = np.array([seen.setdefault(column, len(seen)) for column in columns])
    return np.array(list(seen)).T[..., None], index.reshape(table.shape[1:])


def each_observer(
    fields: Sequence[Array],
    stimuli: int,
    needed: Callable[[Array], Array],
    integrate: Callable[[Array, slice, int], Array],
) -> Array:
    """Integrates each distinct observer once, at the stimuli that they meet.

    Both functions take fields as (field, observer, 1). `needed` gives each observer's number
    of nodes. `integrate` also takes some stimuli and that number, and gives (observer,
    stimulus, ...). The result is (setting, stimulus, ...).
    """
    table, runs = _stacked(fields), []
    for start, stop in pairwise([*np.flatnonzero(_run_starts(table)).tolist(), stimuli]):
        observers, index = distinct(*table[:, :, start, None])
        counts, places, results = needed(observers).ravel(), [], []
        for count in sorted(set(counts.tolist())):
            block = max(1, 8 * _ELEMENTS_AT_ONCE // count)
            blocks = [slice(at, min(at + block, stop)) for at in range(start, stop, block)]
            size = max(1, _ELEMENTS_AT_ONCE // (count * max(stop - start, count // 2)))
            alike = np.flatnonzero(counts == count)
            for at in range(0, len(alike), size):
                places.append(some := alike[at : at + size])
                results.append(np.hstack([integrate(observers[:, some], b, count) for b in blocks]))
        runs.append(np.concatenate(results)[np.concatenate(places).argsort()[index[:, 0]]])
    return np.hstack(runs) if len(runs) > 1 else runs[0]
