"""Where the integral over a measurement x puts its nodes."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from movingdots.circular import TAU, Array, concentration
from movingdots.models.observer import Observer
from movingdots.models.task import Task

Rule = Callable[..., tuple[Array, Array]]
"""(observer, task, node count, *extra) → nodes x and their weights.

Nodes are (setting, node) and weights (setting, stimulus, node), or broadcast to it. A symmetric
observer's nodes cover 0 to π, and each stands for its mirror image too.
"""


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


@lru_cache(256)
def _half_circle(count: int) -> tuple[Array, Array]:
    return arc(np.zeros((1, 1)), np.full((1, 1), np.pi), count)


def whole_circle(observer: Observer, task: Task, count: int) -> tuple[Array, Array]:
    """The rule that counts every measurement."""
    if observer.is_symmetric:
        return _half_circle(count)
    first, second = observer.watersheds()
    longer = second - first > np.pi
    first, second = np.where(longer, first, second), np.where(longer, second, first + TAU)
    x, dx = zip(arc(first, second, count), arc(second, first + TAU, count), strict=True)
    return np.concatenate(x, axis=-1), np.concatenate(dx, axis=-1)


def nodes_needed(sigma_sens: Array, task: Task) -> Array:
    """Enough nodes on a half circle to resolve both noises."""
    needed = 4.5 * np.sqrt(concentration(sigma_sens) + (concentration(task.sigma_m) + 10))
    return ((needed // 8 + 1) * (8 * task.refinement)).astype(int)
