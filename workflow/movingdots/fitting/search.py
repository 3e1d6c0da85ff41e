"""The search of one surface for its global maximum."""

from typing import NamedTuple

import numpy as np

from movingdots.circular import Array
from movingdots.fitting import starts
from movingdots.fitting.climbing import Peak, climb
from movingdots.fitting.surface import Surface

_SETTLED_GAIN = 1e-3


class Solution(NamedTuple):
    loglik: float
    vector: Array
    converged: bool
    """Whether a fresh climb from here gained less than 0.001."""


def _highest(peaks: list[Peak]) -> Peak:
    return max(peaks, key=lambda peak: peak.height)


def find_peaks(surface: Surface, seeds: list[Array], effort: int, everywhere: bool) -> list[Peak]:
    """Climbs from parameter vectors and, if `everywhere`, from all over the bounds."""
    points = np.array([surface.stretch.point(seed) for seed in seeds])
    if everywhere:
        # A few steps are enough to find the shares with which to screen.
        pilots = climb(surface, points, [], steps=8)
        promising = starts.screened(surface, _highest(pilots).point, effort)
        points = np.vstack(
            [*(pilot.point for pilot in pilots), promising, starts.blind(surface, effort)]
        )
    else:
        points = np.vstack([points, starts.neighbours(surface, points[-1], effort)])
    peaks = climb(surface, points, [])
    for _ in range(8 * everywhere):
        best = _highest(peaks)
        if len(nearby := starts.neighbours(surface, best.point, effort)):
            peaks += climb(surface, nearby, peaks)
        if _highest(peaks).height < best.height + 0.005:
            break
    return peaks


def polish(surface: Surface, point: Array) -> Solution:
    """Restarts the climb, on a fine enough integral, until it gains nothing."""
    loglik, refinement = surface.likelihood.converged(surface.stretch.vectors(point))
    for _ in range(6):
        [top] = climb(surface, point[None], [], 1e-5, min(refinement, 8))
        reached, refinement = surface.likelihood.converged(surface.stretch.vectors(top.point))
        gain = reached - loglik
        if gain > 0:
            point, loglik = top.point, reached
        if gain < _SETTLED_GAIN:
            break
    return Solution(loglik, surface.stretch.vectors(point), gain < _SETTLED_GAIN)
