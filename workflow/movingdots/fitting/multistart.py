"""Many local searches in step, of which the needless are dropped."""

from typing import NamedTuple

import numpy as np

from movingdots.circular import Array
from movingdots.fitting.local_search import HISTORY, LocalSearches, Slopes
from movingdots.fitting.objective import SKETCH, Objective
from movingdots.likelihood.resolution import ROUGH

_MOST_STEPS = 70
# At a kink a search can spend all its steps on gaining next to nothing.
_STALL_GAIN = 3e-4
# A search is dropped when another has been higher this close by, in every coordinate, and with
# like predictions: the squared differences of the trials' log-likelihoods sum to less than
# this, plus the lead that the other would keep after its next step,
_NEARBY, _ALIKE = 0.15, 0.1
# of which little counts unless they are in the same place, or the way to a twin would be barred,
_MOST_LEAD, _SAME_PLACE = 2, 0.03
# or when it would still trail the best after many more spells like its last.
_SPELL_STEPS, _SPELLS, _MARGIN = 3, 12, 0.5
_REMEMBERED = 500  # of the places that searches have been, the highest


class Peak(NamedTuple):
    point: Array
    height: float


class Multistart:
    """Searches may join at any step. `to_beat` is the height of a peak found elsewhere."""

    def __init__(
        self,
        objective: Objective,
        tolerance: float = 1e-3,
        refinement: int = ROUGH,
        to_beat: float = -np.inf,
    ) -> None:
        self._objective, self._tolerance, self._refinement = objective, tolerance, refinement
        self._to_beat = to_beat
        self._joining: list[Array] = []
        self._active: LocalSearches | None = None
        self.peaks: list[Peak] = []
        """Where searches ended, or were given up as too low."""
        self.first_height = -np.inf
        # Where searches have been, how high that was, and a sketch of what it predicted.
        self._visited, self._levels = np.empty((0, len(objective.family))), np.empty(0)
        self._sketches = np.empty((0, SKETCH))

    @property
    def running(self) -> bool:
        return bool(self._active or self._joining)

    @property
    def highest(self) -> Peak:
        """The place, whether or not its search has ended."""
        best = self._levels.argmax()
        return Peak(self._visited[best], float(self._levels[best]))

    def join(self, starts: Array) -> None:
        self._joining.extend(starts)

    def run(self, steps: float = np.inf) -> None:
        """Until all have finished, or have had so many more evaluations."""
        while self.running and steps > 0:
            self._step()
            steps -= 1

    def _evaluated(self) -> LocalSearches:
        active, joining, self._joining = self._active, self._joining, []
        points = np.vstack([active.wanted, *joining]) if active else np.array(joining)
        slopes, old = self._objective.slopes(points, self._refinement), len(active or ())
        if not len(self._levels):
            self.first_height = slopes.height[0]
        if active:
            active.tell(Slopes(*(field[:old] for field in slopes)))
            if not joining:
                return active
        new = LocalSearches.starting(points[old:], Slopes(*(field[old:] for field in slopes)))
        return active + new if active else new

    def _step(self) -> None:
        searches = self._evaluated()
        self._remember(searches)
        searches.propose()
        promise, height = searches.promise, searches.height
        ended = (
            (np.abs(promise) < self._tolerance) & (searches.gain_over(1) < 50 * self._tolerance)
            | (searches.gain_over(HISTORY) < _STALL_GAIN)
            | (searches.steps >= _MOST_STEPS)
        )
        hope = height + _SPELLS * np.maximum(searches.gain_over(_SPELL_STEPS), promise) + _MARGIN
        ended |= hope < max(self._levels.max(), self._to_beat)
        retracing = self._retracing(searches)
        self.peaks += [
            Peak(searches.point[i], float(height[i])) for i in np.flatnonzero(ended & ~retracing)
        ]
        going = ~(ended | retracing)
        self._active = searches if going.all() else searches[going]

    def _remember(self, searches: LocalSearches) -> None:
        kept: Array | slice = slice(None)
        if len(self._levels) > _REMEMBERED:
            kept = np.argpartition(-self._levels, _REMEMBERED)[:_REMEMBERED]
        self._visited = np.concatenate([self._visited[kept], searches.point])
        self._levels = np.concatenate([self._levels[kept], searches.height])
        self._sketches = np.concatenate([self._sketches[kept], searches.sketch[:, 0]])

    def _retracing(self, searches: LocalSearches) -> Array:
        """Whether some search has been higher where each is about to go."""
        places, lead = searches.wanted, self._levels - searches.height[:, None]
        # The first coordinate rules out most pairs, which keeps a great effort within memory.
        own, other = np.nonzero(
            (lead > 0) & (np.abs(places[:, :1] - self._visited[:, 0]) < _NEARBY)
        )
        apart = places.T.take(own, axis=1) - self._visited.T.take(other, axis=1)
        distance = np.abs(apart).max(axis=0)
        near = np.flatnonzero(distance < _NEARBY)
        own, other = own[near], other[near]
        unlike = searches.sketch_ahead()[own] - self._sketches[other]
        most = np.where(distance[near] < _SAME_PLACE, np.inf, _MOST_LEAD)
        lead_ahead = (lead[own, other] - searches.promise[own]).clip(0, most)
        alike = np.vecdot(unlike, unlike) < _ALIKE + lead_ahead
        return np.bincount(own[alike], minlength=len(places)) > 0
