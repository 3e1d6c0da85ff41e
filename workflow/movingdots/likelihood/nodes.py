"""Where the integral over a measurement x puts its nodes."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from movingdots.circular import TAU, Array, concentration, unit
from movingdots.likelihood.discontinuities import discontinuities
from movingdots.likelihood.posterior import Observer
from movingdots.likelihood.resolution import Resolution

Rule = Callable[..., tuple[Array, Array]]
"""(observer, resolution, node count, *extra) → nodes x and their weights.

Nodes are (setting, node) and weights (setting, stimulus, node), or broadcast to it. A symmetric
observer's nodes cover 0 to π, and each stands for its mirror image too.
"""

# A density is left out where it has fallen this many e-folds below the negligible.
_LOG_HEADROOM = 2


def _crowded(place: Array, count: Array | int) -> tuple[Array, Array]:
    """The trapezoid rule on 0 to 1, after a smooth map that crowds nodes at its ends.

    m(x) can leap by 180° within 0.01° of x, which no even grid of a useful size
    resolves. So arcs are cut where it leaps.
    """
    u = (place + 0.5) / count
    return u - np.sin(TAU * u) / TAU, (1 - np.cos(TAU * u)) / count


@lru_cache(256)
def _unit_arc(count: int) -> tuple[Array, Array]:
    return _crowded(np.arange(count), count)


def _portion(length: Array | float) -> Any:
    """Of a half circle's nodes. A short arc still has its two ends to resolve."""
    return 0.3 + 0.7 * (length / np.pi)


def arc(start: Array, stop: Array, count: int) -> tuple[Array, Array]:
    """The rule for one arc, given the `count` for a half circle."""
    length = stop - start
    nodes, weights = _unit_arc(int(count * _portion(length.max())))
    return start + length * nodes, (length * weights)[:, None]


def stray(sigma_sens: float, negligible: float) -> float:
    """How far from its stimulus a measurement can be, but for a negligible chance."""
    return math.acos(max(1 - (_LOG_HEADROOM - math.log(negligible)) * sigma_sens**2, -1))


@lru_cache(256)
def _half_circle(count: int) -> tuple[Array, Array]:
    return arc(np.zeros((1, 1)), np.full((1, 1), np.pi), count)


def _cut_at_discontinuities(observer: Observer, reach: float, count: int) -> tuple[Array, Array]:
    """An arc from each discontinuity to the next. Each has nodes for its own length.

    The integrand vanishes at ±reach, so those ends are joined into a smaller circle.
    """
    starts = np.sort(discontinuities(observer).clip(-reach, reach))
    lengths = np.concatenate([starts[:, 1:], starts[:, :1] + 2 * reach], axis=1) - starts
    # Even an arc of no length has its nodes, or the least step would change the whole rule.
    counts = np.rint(count * _portion(lengths)).astype(int)
    total = counts.sum(axis=1).max()
    # A last, empty arc takes up the nodes that a setting has to spare.
    arcs = np.zeros((4, len(starts), starts.shape[1] + 1))
    arcs[:3, :, :-1] = starts, lengths, counts
    arcs[2, :, -1] = total - counts.sum(axis=1)
    arcs[3, :, 1:] = counts.cumsum(axis=1)
    by_node = arcs.reshape(4, -1).repeat(arcs[2].ravel().astype(int), axis=1)
    start, length, own_count, first = by_node.reshape(4, -1, total)
    nodes, weights = _crowded(np.arange(total) - first, own_count)
    x = start + length * nodes
    return x - 2 * reach * (x > reach), (length * weights)[:, None]


def whole_circle(observer: Observer, resolution: Resolution, count: int) -> tuple[Array, Array]:
    """The rule that counts every measurement.

    A sharp observer needs many nodes, but is spared those far from every direction shown.
    """
    furthest = resolution.stimuli.furthest
    reach = min(furthest + stray(observer.sigma_sens.max(), resolution.negligible), np.pi)
    if not observer.is_symmetric:
        return _cut_at_discontinuities(observer, reach, count)
    x, dx = _half_circle(count)
    used = x[0].searchsorted(reach)
    return x[:, :used], dx[..., :used]


def nodes_needed(sigma_sens: Array, sigma_m: Array | float, resolution: Resolution) -> Array:
    """Enough crowded nodes on a half circle to resolve both noises."""
    needed = 4.5 * np.sqrt(concentration(sigma_sens) + (concentration(sigma_m) + 10))
    return ((needed // 8 + 1) * (8 * resolution.refinement)).astype(int)


def even_nodes_needed(sigma_sens: Array, sigma_m: Array | float, resolution: Resolution) -> Array:
    """Enough even nodes on the whole circle. A multiple of 8, so that none lies on an axis."""
    needed = 5.5 * np.sqrt(concentration(sigma_sens) + (concentration(sigma_m) + 10))
    return 8 * (needed * resolution.refinement // 8 + 1).astype(int)


@lru_cache(256)
def evenly(count: int) -> tuple[Array, Array]:
    """The midpoint rule on the whole circle, as unit vectors and weights of (1, node)."""
    x = unit((np.arange(count)[None] + 0.5) * (TAU / count) - np.pi)
    return x, np.full(x.shape, TAU / count)


def evenly_between(low: float, high: float, reach: float, count: int) -> tuple[Array, Array]:
    """Those nodes of `evenly` that are within reach of an arc."""
    x, dx = evenly(count)
    middle, furthest = (low + high) / 2, min((high - low) / 2 + reach, np.pi)
    near = np.cos(np.angle(x[0]) - middle) >= math.cos(furthest)
    return x[:, near], dx[:, near]
