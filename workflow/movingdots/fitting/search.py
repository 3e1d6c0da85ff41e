"""The search of one objective for its global maximum."""

from typing import NamedTuple

import numpy as np

from movingdots.circular import Array
from movingdots.fitting import starts
from movingdots.fitting.local_search import Peak
from movingdots.fitting.multistart import Multistart
from movingdots.fitting.objective import Objective

# A few steps are enough to find the shares with which to screen.
_PILOT_STEPS = 6
_SWEEPS, _NEW_PEAK_GAIN = 12, 0.005
_POLISHES, _SETTLED_GAIN, _FINEST = 8, 1e-3, 8


class Solution(NamedTuple):
    loglik: float
    vector: Array
    converged: bool
    """Whether a fresh search from here gained less than 0.001, on a fine enough integral."""


def find_peaks(
    objective: Objective, seeds: list[Array], effort: int, everywhere: bool
) -> list[Peak]:
    """Searches from parameter vectors and, if `everywhere`, from all over the bounds."""
    searches = Multistart(objective)
    points = np.array([objective.transform.point(seed) for seed in seeds])
    searches.join(points)
    if everywhere:
        searches.join(starts.blind(objective, effort))
        searches.run(_PILOT_STEPS)
        searches.join(starts.screened(objective, searches.leader.best.point, effort))
    else:
        searches.join(starts.neighbours(objective, points[-1], effort))
    swept, sweeps_left = -np.inf, _SWEEPS * everywhere
    while searches.running:
        searches.run(1)
        leader = searches.leader
        if sweeps_left and leader.finished and leader.best.height > swept + _NEW_PEAK_GAIN:
            searches.join(starts.neighbours(objective, leader.best.point, effort))
            swept, sweeps_left = leader.best.height, sweeps_left - 1
    return searches.peaks


def polish(objective: Objective, point: Array) -> Solution:
    """Restarts the search, on a fine enough integral, until it gains nothing."""
    refinement = 1
    for _ in range(_POLISHES):
        searches = Multistart(objective, tolerance=1e-5, refinement=refinement)
        searches.join(point[None])
        searches.run()
        point, history = searches.leader.best.point, searches.leader.history
        if history[-1] - history[0] < _SETTLED_GAIN:
            loglik, needed = objective.likelihood.converged(objective.transform.vectors(point))
            if min(needed, _FINEST) <= refinement:
                return Solution(loglik, objective.transform.vectors(point), needed <= _FINEST)
            refinement = min(needed, _FINEST)
    vector = objective.transform.vectors(point)
    return Solution(objective.likelihood.converged(vector)[0], vector, converged=False)
