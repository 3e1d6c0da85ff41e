"""The integral over an observer's measurement x, which the paper replaced by sampling."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from movingdots.circular import (
    TAU,
    Array,
    concentration,
    decay,
    harmonics,
    unit,
    von_mises_peak,
    wrap,
)
from movingdots.models.observer import Observer
from movingdots.models.task import Task

Rule = Callable[..., tuple[Array, Array]]
"""(observer, task, node count, *extra) → nodes x and their weights.

Nodes are (setting, node) and weights (setting, stimulus, node), or broadcast to it. A symmetric
observer's nodes cover 0 to π, and each stands for its mirror image too.
"""

# Keeps the harmonics of one pass within the processor's cache, and memory bounded.
_CHUNK = 60_000
# A density this many e-folds below its peak is far under the likelihood's floor.
_LOG_REACH = 34


@lru_cache(256)
def _unit_arc(count: int) -> tuple[Array, Array]:
    u = (np.arange(count) + 0.5) / count
    return u - np.sin(TAU * u) / TAU, (1 - np.cos(TAU * u)) / count


def arc(start: Array, stop: Array, count: int) -> tuple[Array, Array]:
    """The trapezoid rule on an arc, after a smooth map that crowds nodes at its ends.

    m(x) can leap by 180° within 0.01° of x, which no even grid of a useful size
    resolves. So arcs are cut where it leaps.
    """
    length = stop - start
    # `count` is for a half circle. A short arc still has its two ends to resolve.
    nodes, weights = _unit_arc(int(count * (0.3 + 0.7 * length.max() / np.pi)))
    return start + length * nodes, (length * weights)[:, None]


def whole_circle(observer: Observer, task: Task, count: int) -> tuple[Array, Array]:
    """The rule that counts every measurement."""
    if observer.is_symmetric:
        return arc(np.zeros((1, 1)), np.full((1, 1), np.pi), count)
    first, second = observer.watersheds()
    longer = second - first > np.pi
    first, second = np.where(longer, first, second), np.where(longer, second, first + TAU)
    x, dx = zip(arc(first, second, count), arc(second, first + TAU, count), strict=True)
    return np.concatenate(x, axis=-1), np.concatenate(dx, axis=-1)


def _nodes_needed(sigma_sens: Array, task: Task) -> Array:
    """Enough nodes on a half circle to resolve both noises."""
    return 4.5 * np.sqrt(concentration(sigma_sens) + concentration(task.sigma_m) + 10)


def _integrate(observer: Observer, task: Task, nodes: Array, dx: Array, mirror: bool) -> Array:
    """Σ dx · p(x | stimulus) · exp(ik·m(x)), as (setting, stimulus, k)."""
    kappa = concentration(observer.sigma_sens)
    # A sharp observer needs many nodes, but most are far from every direction shown.
    reach = task.furthest + np.arccos(max(1 - _LOG_REACH / kappa.min(), -1))
    used = (np.abs(nodes if mirror else wrap(nodes)) <= reach) & (dx.max(axis=1) > 0)
    used = used.any(axis=0)
    x, dx = unit(nodes[:, used]), dx[..., used] / TAU
    percepts = harmonics(observer.posterior_mean(x), len(task.k)).transpose(1, 2, 0)
    exponent = np.empty((len(kappa), 3, x.shape[1]))
    exponent[:, 0], exponent[:, 1] = kappa * x.real, kappa * x.imag
    exponent[:, 2] = np.log(TAU * von_mises_peak(observer.sigma_sens)) - kappa
    direct = decay(task.von_mises_terms @ exponent) * dx
    if not mirror:
        return direct @ percepts
    # m(−x) = −m(x), so the other half circle adds the conjugate harmonics.
    exponent[:, 1] *= -1
    mirrored = decay(task.von_mises_terms @ exponent) * dx
    moments = np.empty((*direct.shape[:2], len(task.k)), complex)
    moments.real = (direct + mirrored) @ percepts.real
    moments.imag = (direct - mirrored) @ percepts.imag
    return moments


def percept(observer: Observer, task: Task, rule: Rule = whole_circle, *extra: Array) -> Array:
    """The moments of m(x) for each stimulus, weighted as `rule` says.

    The observer's fields may differ by setting and by stimulus. Each distinct
    observer is integrated once, which makes the steps of a numerical gradient cheap.
    """
    fields = (*observer, *extra)
    shape = max(field.shape[:2] for field in fields)
    table = np.empty((*shape, len(fields)))
    for column, field in enumerate(fields):
        table[..., column] = field[..., 0]
    seen: dict[tuple[float, ...], int] = {}
    rows = map(tuple, table.reshape(-1, len(fields)).tolist())
    index = np.reshape([seen.setdefault(row, len(seen)) for row in rows], shape)
    distinct = np.array(list(seen)).T[..., None]

    own_fields = len(observer)
    needed = _nodes_needed(Observer(*distinct[:own_fields]).sigma_sens[:, 0], task)
    octave = np.log2(needed / needed.min()).astype(int)
    moments = np.empty((len(seen), len(task.directions), len(task.k)), complex)
    for group in set(octave.tolist()):
        members = np.flatnonzero(octave == group)
        count = task.refinement * 8 * int(needed[members].max() / 8 + 1)
        size = max(1, _CHUNK // (count * len(task.k)))
        for start in range(0, len(members), size):
            chunk = members[start : start + size]
            some = Observer(*distinct[:own_fields, chunk])
            x, dx = rule(some, task, count, *distinct[own_fields:, chunk])
            moments[chunk] = _integrate(some, task, x, dx, some.is_symmetric)
    return moments[index, np.arange(len(task.directions))]
