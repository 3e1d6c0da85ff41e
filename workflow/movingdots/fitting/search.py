"""The search of one surface for its global maximum."""

from typing import NamedTuple

import numpy as np

from movingdots.circular import Array
from movingdots.fitting import starts
from movingdots.fitting.climb import Peak
from movingdots.fitting.party import Party
from movingdots.fitting.surface import Surface

# A few steps are enough to find the shares with which to screen.
_PILOT_STEPS = 6
_SWEEPS, _NEW_PEAK_GAIN = 12, 0.005
_POLISHES, _SETTLED_GAIN, _FINEST = 8, 1e-3, 8


class Solution(NamedTuple):
    loglik: float
    vector: Array
    converged: bool
    """Whether a fresh climb from here gained less than 0.001, on a fine enough integral."""


def find_peaks(surface: Surface, seeds: list[Array], effort: int, everywhere: bool) -> list[Peak]:
    """Climbs from parameter vectors and, if `everywhere`, from all over the bounds."""
    party = Party(surface)
    points = np.array([surface.stretch.point(seed) for seed in seeds])
    party.join(points)
    if everywhere:
        party.join(starts.blind(surface, effort))
        party.climb(_PILOT_STEPS)
        party.join(starts.screened(surface, party.leader.best.point, effort))
    else:
        party.join(starts.neighbours(surface, points[-1], effort))
    swept, sweeps_left = -np.inf, _SWEEPS * everywhere
    while party.climbing:
        party.climb(1)
        leader = party.leader
        if sweeps_left and leader.finished and leader.best.height > swept + _NEW_PEAK_GAIN:
            party.join(starts.neighbours(surface, leader.best.point, effort))
            swept, sweeps_left = leader.best.height, sweeps_left - 1
    return party.peaks


def polish(surface: Surface, point: Array) -> Solution:
    """Restarts the climb, on a fine enough integral, until it gains nothing."""
    refinement = 1
    for _ in range(_POLISHES):
        party = Party(surface, tolerance=1e-5, refinement=refinement)
        party.join(point[None])
        party.climb()
        point, history = party.leader.best.point, party.leader.history
        if history[-1] - history[0] < _SETTLED_GAIN:
            loglik, needed = surface.likelihood.converged(surface.stretch.vectors(point))
            if min(needed, _FINEST) <= refinement:
                return Solution(loglik, surface.stretch.vectors(point), needed <= _FINEST)
            refinement = min(needed, _FINEST)
    vector = surface.stretch.vectors(point)
    return Solution(surface.likelihood.converged(vector)[0], vector, converged=False)
