"""Where local searches begin. `effort` multiplies their number."""

from functools import cache

import numpy as np

from movingdots.circular import Array
from movingdots.fitting.objective import Objective
from movingdots.likelihood.resolution import GLANCE

_SCREENED_POINTS, _BATCHES_COMPARED = 48, 10
_POINTS_ACROSS, _STARTS_ACROSS = 144, 4
_SWEEP_STEPS = 24
_NEIGHBOURS = 10
# In log-likelihood a trial. A neighbour that is further down seldom leads to a better peak.
_DEEPEST_DIP = 0.3
_FLANKS = np.array([-2.2, 2.2])  # in standard errors
_MOST_RIDGES = 9
_LEAST_CURVATURE = 10  # keeps a standard error within a third of the cube


@cache
def _golden_ratio(dimensions: int) -> float:
    return max(np.roots([1, *[0] * (dimensions - 1), -1, -1]).real)


def evenly_spread(batch: range, each: int, dimensions: int) -> Array:
    """Points that fill a unit cube evenly, without randomness (Roberts' sequence).

    There are `each` for every number in the batch, and no two batches share one.
    """
    root = _golden_ratio(dimensions)
    places = 1 + np.arange(batch.start * each, batch.stop * each)
    return (0.5 + places[:, None] * root ** -np.arange(1, dimensions + 1)) % 1


def _start_count(objective: Objective) -> int:
    dimensions = len(objective.kin) if objective.local.any() else int(objective.kin.max()) + 1
    return min(dimensions + 1, 10)


def _hilltops(points: Array, heights: Array, count: int) -> Array:
    """The indices of points that are high, and far from any higher one."""
    order = np.argsort(-heights)[: 12 * count]
    ranked = points[order]
    squares = (ranked**2).sum(axis=1)
    separation = squares[:, None] + squares - 2 * ranked @ ranked.T
    separation[np.triu_indices(len(order))] = np.inf
    merit = separation.min(axis=1) / (np.arange(len(order)) + 3) ** 0.3
    return order[np.argsort(-merit)[:count]]


def screened(objective: Objective, base: Array, batch: range) -> Array:
    """The promising ones among many angles and widths, with the rest as in `base` or profiled.

    Mixing proportions and motor noise cause few maxima of their own.
    """
    varied = ~(objective.mixing | objective.local | objective.motor)
    if not varied.any():
        return np.empty((0, len(base)))
    # A parameter's levels move together here. The sweeps then try each on its own.
    _, first, dimension = np.unique(objective.kin[varied], return_index=True, return_inverse=True)
    count = _SCREENED_POINTS * max(1, len(first) - 1 - int(objective.local.any()))
    count //= 4 if len(first) == 1 else 1
    points = np.tile(np.clip(base, 0.1, 0.9), (count * len(batch), 1))
    # Overshooting puts some points next to the bounds, where many maxima lie.
    spread = np.clip(evenly_spread(batch, count, len(first)) * 1.1 - 0.05, 0.003, 0.997)
    points[:, varied] = spread[:, dimension]
    if objective.local.any() or len(batch) > 1:
        points, heights = objective.profiled(points)
    else:  # a first share is all that orderly responses get, and their lapse rate is plain
        heights = objective.glance(points)
    # In shares, since comparing every pair would make a great effort cost its square.
    shares = np.array_split(np.arange(len(points)), -(-len(batch) // _BATCHES_COMPARED))
    places, wanted = points[:, varied][:, first], _start_count(objective)
    return points[
        np.concatenate(
            [
                own[_hilltops(places[own], heights[own], wanted * len(own) // count)]
                for own in shares
            ]
        )
    ]


def across(objective: Objective, base: Array, varied: Array, effort: int) -> Array:
    """The promising ones among many values of just a few parameters."""
    spread = evenly_spread(range(effort), _POINTS_ACROSS, int(varied.sum()))
    points = np.tile(base, (len(spread), 1))
    points[:, varied] = spread
    return points[_hilltops(spread, objective.glance(points), _STARTS_ACROSS * effort)]


def blind(objective: Objective, batch: range) -> Array:
    """Points from all over the cube, whatever their height."""
    count = max(1, _start_count(objective) * 2 // 5)
    points = evenly_spread(batch, count, int(objective.kin.max()) + 1)[:, objective.kin]
    if objective.local.any():
        points[::2] = objective.profiled(points[::2])[0]
    return points


def neighbours(objective: Objective, base: Array, effort: int) -> Array:
    """Other maxima that show when one parameter at a time sweeps its range."""
    sweep = np.linspace(0, 1, _SWEEP_STEPS * min(effort, 4) + 1)
    heights = objective.sweeps(base, sweep)
    lines = np.where(np.eye(len(base), dtype=bool)[:, None], sweep[:, None], base)
    # Each direction's parameters suit the angle that they were fitted with, and the lapse rate
    # suits the noise. So they hide other maxima, unless they are profiled.
    hidden = objective.angle if objective.local.any() else objective.noise & (effort > 1)
    for parameter in np.flatnonzero(hidden)[:_MOST_RIDGES]:
        points, profile = objective.profiled(np.vstack([base, lines[parameter]]))
        lines = np.concatenate([lines, points[None, 1:]])
        heights = np.vstack([heights, profile[1:] - profile[0]])
    padded = np.pad(heights, ((0, 0), (1, 1)), constant_values=-np.inf)
    tops = (heights > padded[:, :-2] + 1e-6) & (heights > padded[:, 2:] - 1e-6)
    # A parameter that has little effect here may have more once another one moves.
    tops[np.ptp(heights, axis=1) < 0.3] = np.isin(sweep, (0, 1))
    tops &= np.abs(lines - base).max(axis=2) > sweep[1] / 2
    tops &= heights > -_DEEPEST_DIP * effort * objective.likelihood.n
    return lines[tops][np.argsort(-heights[tops])[: _NEIGHBOURS * effort]]


def flanks(objective: Objective, peak: Array) -> Array:
    """Points on the ridges that fall from a peak, where it may have a twin that no sweep shows.

    Each moves one parameter, and the others as far as makes up for that.
    """
    [information] = objective.slopes(peak[None], GLANCE).information
    covariance = np.linalg.inv(information + _LEAST_CURVATURE * np.eye(len(peak)))
    errors = np.sqrt(covariance.diagonal())
    # With many levels there are too many to try. Shared parameters come first, then the least sure.
    order = np.lexsort([-errors, np.bincount(objective.kin)[objective.kin]])
    moved = order[~(objective.mixing & objective.local)[order]][:_MOST_RIDGES]
    moves = covariance[moved] / errors[moved, None]
    return (peak + _FLANKS[:, None, None] * moves).reshape(-1, len(peak)).clip(0, 1)
