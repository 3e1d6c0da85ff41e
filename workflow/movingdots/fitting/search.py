"""The search of one objective for its global maximum."""

from typing import NamedTuple

import numpy as np

from movingdots.circular import Array
from movingdots.fitting import starts
from movingdots.fitting.multistart import Multistart, Peak
from movingdots.fitting.objective import Objective

# A few steps are enough to find the shares with which to screen.
_PILOT_STEPS = 3
_SWEEPS, _NEW_PEAK_GAIN = 12, 0.005
RIVAL_GAP = 8
ROUNDS = ((1, RIVAL_GAP), (3, 2), (6, 0.5), (10, 0))
"""Each one's share of starts, and how near the top a new peak must come to call for the next."""
# The search's integrals are rough, so peaks this close to the best may change places.
CONTENDER_GAP, _CONTENDERS = 0.3, 6
# Responses with an SD near 40° have maxima far apart, of which one gives no sign of another.
_DIFFUSE, _ROUNDS_IF_DIFFUSE = -1, 3
_POLISHES, _SETTLED_GAIN, _FINEST = 8, 1e-3, 8


class Solution(NamedTuple):
    loglik: float
    vector: Array
    converged: bool
    """Whether a fresh search from here gained less than 0.001, on a fine enough integral."""


def _climb(
    searches: Multistart, objective: Objective, swept: float, effort: int, sweeps: int = _SWEEPS
) -> float:
    """Runs the searches, and more from the sweeps through each peak that is higher than `swept`.

    Returns the height of the last peak that was swept.
    """
    while searches.running:
        searches.run(1)
        point, height = searches.highest
        settled = any(peak.height == height for peak in searches.peaks)
        if sweeps and settled and height > swept + _NEW_PEAK_GAIN:
            searches.join(starts.neighbours(objective, point, effort))
            swept, sweeps = height, sweeps - 1
    return swept


def _is_news(peaks: list[Peak], known: int, gap: float) -> bool:
    """Whether, after the first `known`, there is another peak that comes close to the highest."""
    heights = np.array([peak.height for peak in peaks])
    old, new = (heights[:known], heights[known:]) if known else (heights.max()[None], heights)
    distinct = np.abs(new[:, None] - old).min(axis=1) > _NEW_PEAK_GAIN
    return bool((distinct & (new > heights.max() - gap)).any())


def find_peaks(objective: Objective, seeds: list[Array], effort: int, rounds: int) -> list[Peak]:
    """Searches from parameter vectors and then, in up to so many rounds, from all over the bounds.

    Each round is larger than the last, and they go on only while they turn up rival peaks.
    """
    searches = Multistart(objective)
    points = np.array([objective.transform.point(seed) for seed in seeds])
    searches.join(points)
    if not rounds:
        _climb(searches, objective, -np.inf, effort, sweeps=2)
        return searches.peaks
    swept, spent, known = -np.inf, 0, 0
    for done, (size, gap) in enumerate(ROUNDS[:rounds], 1):
        batch = range(spent, spent := spent + size * effort)
        searches.join(starts.blind(objective, batch))
        if not known:
            searches.run(_PILOT_STEPS)
        searches.join(starts.screened(objective, searches.highest.point, batch))
        swept = _climb(searches, objective, swept, effort)
        # Past the first round, only a rugged model's near misses are a sign of more to find.
        wary = not known or objective.likelihood.model.rugged
        news = _is_news(searches.peaks, known, gap if wary else _NEW_PEAK_GAIN)
        diffuse = searches.highest.height < objective.height_at(_DIFFUSE)
        if not news and not (diffuse and done < _ROUNDS_IF_DIFFUSE):
            break
        known = len(searches.peaks)
    return searches.peaks


def distinct_peaks(peaks: list[Peak], floor: float) -> Array:
    """The points of the highest few above `floor`, with one for each height."""
    ranked = sorted(peaks, key=lambda peak: -peak.height)
    new = -np.diff([peak.height for peak in ranked], prepend=np.inf) > _NEW_PEAK_GAIN / 5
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
            if error > _NEW_PEAK_GAIN:
                points = np.vstack(
                    [point, *distinct_peaks(peaks, rough - CONTENDER_GAP - 2 * error)]
                )
    return Solution(objective.likelihood.converged(vector)[0], vector, converged=False)
