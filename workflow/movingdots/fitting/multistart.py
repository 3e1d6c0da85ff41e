"""Many local searches in step, of which the needless are dropped."""

from typing import NamedTuple

import numpy as np

from movingdots.circular import Array
from movingdots.fitting.local_search import HISTORY, LocalSearches, Slopes
from movingdots.fitting.objective import Objective
from movingdots.likelihood.resolution import ROUGH

_MOST_STEPS = 70
# At a kink a search can spend all its steps on gaining next to nothing.
_STALL_GAIN = 3e-4
# A search is dropped when another has been higher this close by, in every coordinate,
_SAME_PLACE = 0.03
# or when it would still trail the best after many more spells like its last.
_SPELL_STEPS, _SPELLS, _MARGIN = 3, 12, 0.5
_REMEMBERED = 500  # of the places that searches have been, the highest


class Peak(NamedTuple):
    point: Array
    height: float


class Multistart:
    """Searches may join at any step."""

    def __init__(
        self, objective: Objective, tolerance: float = 1e-3, refinement: int = ROUGH
    ) -> None:
        self._objective, self._tolerance, self._refinement = objective, tolerance, refinement
        self._joining: list[Array] = []
        self._active: LocalSearches | None = None
        self.peaks: list[Peak] = []
        """Where searches ended, or were given up as too low."""
        self.first_height = -np.inf
        # Where searches have been, as (coordinate, visit), and how high that was.
        self._visited, self._levels = np.empty((len(objective.family), 0)), np.empty(0)

    @property
    def running(self) -> bool:
        return bool(self._active or self._joining)

    @property
    def highest(self) -> Peak:
        """The place, whether or not its search has ended."""
        best = self._levels.argmax()
        return Peak(self._visited[:, best], float(self._levels[best]))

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
        self._remember(searches.point.T, searches.height)
        searches.propose()
        promise, height = searches.promise, searches.height
        ended = (
            (np.abs(promise) < self._tolerance) & (searches.gain_over(1) < 50 * self._tolerance)
            | (searches.gain_over(HISTORY) < _STALL_GAIN)
            | (searches.steps >= _MOST_STEPS)
        )
        hope = height + _SPELLS * np.maximum(searches.gain_over(_SPELL_STEPS), promise) + _MARGIN
        ended |= hope < self._levels.max()
        retracing = self._retracing(searches.wanted.T, height)
        self.peaks += [
            Peak(searches.point[i], float(height[i])) for i in np.flatnonzero(ended & ~retracing)
        ]
        going = ~(ended | retracing)
        self._active = searches if going.all() else searches[going]

    def _remember(self, places: Array, levels: Array) -> None:
        if len(self._levels) > _REMEMBERED:
            highest = np.argsort(-self._levels)[:_REMEMBERED]
            self._visited, self._levels = self._visited[:, highest], self._levels[highest]
        self._visited = np.concatenate([self._visited, places], axis=1)
        self._levels = np.concatenate([self._levels, levels])

    def _retracing(self, places: Array, levels: Array) -> Array:
        """Whether some search has been higher near each place."""
        # The first coordinate rules out most pairs, which keeps a great effort within memory.
        own, other = np.nonzero(
            (self._levels > levels[:, None])
            & (np.abs(places[0, :, None] - self._visited[0]) < _SAME_PLACE)
        )
        near = np.abs(places[:, own] - self._visited[:, other]).max(axis=0) < _SAME_PLACE
        return np.bincount(own[near], minlength=len(levels)) > 0
