"""The search of one objective for its global maximum."""

from typing import NamedTuple

import numpy as np

from movingdots.circular import Array
from movingdots.fitting import starts
from movingdots.fitting.multistart import Multistart, Peak
from movingdots.fitting.objective import Objective
from movingdots.fitting.rounds import SAME_HEIGHT, Round, least_starts

# A few steps are enough to find the shares with which to screen.
_PILOT_STEPS = 3
_SWEEPS, _SWEEPS_NEAR, _SWEPT_BELOW = 12, 2, 3
# The search's integrals are rough, so peaks this close to the best may change places.
CONTENDER_GAP, _CONTENDERS = 0.3, 6
_POLISHES, _SETTLED_GAIN, _FINEST = 8, 1e-3, 8


class Solution(NamedTuple):
    loglik: float
    vector: Array
    converged: bool
    """Whether a fresh search from here gained less than 0.001, on a fine enough integral."""


class Search:
    """`to_beat` is the height of the best peak that was found in another way."""

    def __init__(self, objective: Objective, effort: int, to_beat: float = -np.inf) -> None:
        self._objective, self._effort, self._to_beat = objective, effort, to_beat

    def _climb(self, searches: Multistart, swept: float, sweeps: int, fineness: int = 1) -> None:
        """Runs the searches, and more from around each peak that is higher than `swept`."""
        while searches.running:
            searches.run(1)
            point, height = searches.highest
            settled = any(peak.height == height for peak in searches.peaks)
            if sweeps and settled and height > swept + SAME_HEIGHT:
                searches.join(starts.neighbours(self._objective, point, self._effort * fineness))
                if height > self._to_beat + SAME_HEIGHT:
                    searches.join(starts.flanks(self._objective, point))
                    self._to_beat = height
                swept, sweeps = height, sweeps - 1

    def near(self, seeds: Array, new: Array | None = None) -> list[Peak]:
        """From these points, and from the last of them with the `new` parameters set anew."""
        searches = Multistart(self._objective, to_beat=self._to_beat)
        searches.join(seeds)
        if new is not None and new.sum() > 1:  # one alone is tried by the sweeps
            searches.join(starts.across(self._objective, seeds[-1], new, self._effort))
        self._climb(searches, self._to_beat - _SWEPT_BELOW, _SWEEPS_NEAR)
        return searches.peaks

    def anywhere(self, seeds: Array, rounds: tuple[Round, ...]) -> list[Peak]:
        """From these points and then, in rounds, from all over the bounds."""
        objective, spent, known = self._objective, 0, 0
        searches = Multistart(objective)
        searches.join(seeds)
        for number, each in enumerate(rounds, 1):
            batch = range(spent * self._effort, (spent := spent + each.starts) * self._effort)
            searches.join(starts.blind(objective, batch))
            if not known:
                searches.run(_PILOT_STEPS)
            searches.join(starts.screened(objective, searches.highest.point, batch))
            self._climb(searches, -np.inf, _SWEEPS, fineness=number)
            per_estimate = objective.per_estimate(searches.highest.height)
            owed = least_starts(per_estimate, objective.likelihood.model.rugged)
            if spent >= owed and not each.brought_news(searches.peaks, known):
                break
            known = len(searches.peaks)
        return searches.peaks


def distinct_peaks(peaks: list[Peak], floor: float) -> Array:
    """The points of the highest few above `floor`, with one for each height."""
    ranked = sorted(peaks, key=lambda peak: -peak.height)
    new = -np.diff([peak.height for peak in ranked], prepend=np.inf) > SAME_HEIGHT / 5
    kept = [
        peak.point
        for peak, is_new in zip(ranked, new, strict=True)
        if is_new and peak.height > floor
    ]
    return np.array(kept[:_CONTENDERS])


def polish(objective: Objective, peaks: list[Peak]) -> Solution:
    """Restarts the search, on a fine enough integral, until it gains nothing.

    The rough integral may have misranked the peaks, so the more it erred, the more are tried.
    """
    rough = max(peak.height for peak in peaks)
    points, refinement = distinct_peaks(peaks, rough - CONTENDER_GAP), 1
    for _ in range(_POLISHES):
        searches = Multistart(objective, tolerance=1e-5, refinement=refinement)
        searches.join(points)
        searches.run()
        point, height = searches.highest
        points, vector = point[None], objective.transform.vectors(point)
        if height - searches.first_height < _SETTLED_GAIN:
            loglik, needed = objective.likelihood.converged(vector)
            if min(needed, _FINEST) <= refinement:
                return Solution(loglik, vector, needed <= _FINEST)
            refinement, error = min(needed, _FINEST), abs(loglik - rough)
            if error > SAME_HEIGHT:
                points = np.vstack(
                    [point, *distinct_peaks(peaks, rough - CONTENDER_GAP - 2 * error)]
                )
    return Solution(objective.likelihood.converged(vector)[0], vector, converged=False)
