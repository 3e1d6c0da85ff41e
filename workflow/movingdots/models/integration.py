"""The integral over an observer's measurement x, which the paper replaced by sampling."""

from collections.abc import Callable, Iterator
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
_CHUNK = 150_000
_COST_OF_A_PASS = 15_000  # before any arithmetic, in the same unit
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


def _integrate(observer: Observer, task: Task, nodes: Array, dx: Array) -> Array:
    """Σ dx · p(x | stimulus) · exp(ik·m(x)), as (setting, stimulus, k)."""
    mirror, kappa = observer.is_symmetric, concentration(observer.sigma_sens)
    # A sharp observer needs many nodes, but most are far from every direction shown.
    reach = task.furthest + np.arccos(max(1 - _LOG_REACH / kappa.min(), -1))
    if reach < np.pi:
        used = (np.abs(nodes if mirror else wrap(nodes)) <= reach).any(axis=0)
        nodes, dx = nodes[:, used], dx[..., used]
    x = unit(nodes)
    exponent = np.empty((len(kappa), 3, x.shape[1]))
    exponent[:, 0], exponent[:, 1] = kappa * x.real, kappa * x.imag
    exponent[:, 2] = np.log(TAU * von_mises_peak(observer.sigma_sens)) - kappa
    direct = decay(task.von_mises_terms @ exponent)
    # m(−x) = −m(x), so the other half circle adds the conjugate harmonics.
    exponent[:, 1] *= -1
    mirrored = decay(task.von_mises_terms @ exponent) if mirror else 0
    # As pairs of reals, the cosines and the sines are summed in one matrix product.
    weights, dx = np.zeros((*direct.shape[:2], 2, x.shape[1], 2)), dx / TAU
    np.multiply(direct + mirrored, dx, out=weights[:, :, 0, :, 0])
    np.multiply(direct - mirrored, dx, out=weights[:, :, 1, :, 1])
    percepts = harmonics(observer.posterior_mean(x), len(task.k)).view(float).swapaxes(0, 1)
    return (percepts @ weights.reshape(len(kappa), 2 * direct.shape[1], -1).mT).view(complex).mT


def _passes(needed: Array, task: Task) -> Iterator[tuple[Array, int]]:
    """Groups the observers that share a pass, and gives its number of nodes."""
    order = np.argsort(-needed, kind="stable")
    counts = task.refinement * 8 * (needed[order] // 8 + 1).astype(int)
    work = counts * len(task.k)
    start = 0
    while start < len(order):
        stop = start + max(1, _CHUNK // work[start])
        # Those that need half the nodes get their own pass, if that saves more than it costs.
        saving = (work[start] - work[start:stop]) * np.arange(len(work[start:stop]), 0, -1)
        if saving.max() > _COST_OF_A_PASS:
            stop = start + saving.argmax()
        yield order[start:stop], counts[start]
        start = stop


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
    moments = np.empty((len(seen), len(task.directions), len(task.k)), complex)
    for chunk, count in _passes(needed, task):
        some = Observer(*distinct[:own_fields, chunk])
        x, dx = rule(some, task, count, *distinct[own_fields:, chunk])
        moments[chunk] = _integrate(some, task, x, dx)
    return moments[index, np.arange(len(task.directions))]
