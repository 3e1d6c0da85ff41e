"""Many local searches in step, so that one NumPy call evaluates them all."""

import numpy as np

from movingdots.circular import Array
from movingdots.fitting.local_search import LocalSearch, Peak
from movingdots.fitting.objective import Objective
from movingdots.likelihood.resolution import ROUGH

# A search is dropped when another has been higher this close by, in every coordinate,
_SAME_PLACE = 0.03
# or when it would still trail the best after many more spells like its last.
_SPELL_STEPS, _SPELLS, _MARGIN = 6, 12, 0.5
_REMEMBERED = 500  # of the places that searches have been, the highest


class Multistart:
    """Searches may join at any step."""

    def __init__(
        self, objective: Objective, tolerance: float = 1e-3, refinement: int = ROUGH
    ) -> None:
        self._objective, self._tolerance, self._refinement = objective, tolerance, refinement
        self._joining: list[Array] = []
        self._active: list[LocalSearch] = []
        self._kept: list[LocalSearch] = []
        # Where searches have been, as (coordinate, visit), and how high that was.
        self._visited, self._levels = np.empty((len(objective.family), 0)), np.empty(0)

    @property
    def running(self) -> bool:
        return bool(self._active or self._joining)

    @property
    def leader(self) -> LocalSearch:
        return max(self._kept, key=lambda search: search.best.height)

    @property
    def peaks(self) -> list[Peak]:
        """Of the searches that were not dropped."""
        return [search.best for search in self._kept]

    def join(self, starts: Array) -> None:
        self._joining.extend(starts)

    def run(self, steps: float = np.inf) -> None:
        """Until all have finished, or have had so many more evaluations."""
        while self.running and steps > 0:
            self._step()
            steps -= 1

    def _step(self) -> None:
        points = np.array([search.wanted for search in self._active] + self._joining)
        heights, gradients, information = self._objective.slopes(points, self._refinement)
        for start, own in zip(self._joining, information[len(self._active) :], strict=True):
            self._active.append(LocalSearch(start, own, self._tolerance))
            self._kept.append(self._active[-1])
        self._joining = []
        for search, height, gradient in zip(self._active, heights.tolist(), gradients, strict=True):
            search.tell(height, gradient)
        if len(self._kept) > 1:
            points, levels = map(np.array, zip(*[each.best for each in self._active], strict=True))
            self._remember(points.T, levels)
            self._drop_the_needless(self._retracing(points.T, levels))
        self._active = [search for search in self._active if not search.finished]

    def _remember(self, places: Array, levels: Array) -> None:
        if len(self._levels) > _REMEMBERED:
            highest = np.argsort(-self._levels)[:_REMEMBERED]
            self._visited, self._levels = self._visited[:, highest], self._levels[highest]
        self._visited = np.concatenate([self._visited, places], axis=1)
        self._levels = np.concatenate([self._levels, levels])

    def _retracing(self, places: Array, levels: Array) -> set[int]:
        """The indices of the places near which some search has been higher."""
        # The first coordinate rules out most pairs, which keeps a great effort within memory.
        own, other = np.nonzero(
            (self._levels > levels[:, None])
            & (np.abs(places[0, :, None] - self._visited[0]) < _SAME_PLACE)
        )
        near = np.abs(places[:, own] - self._visited[:, other]).max(axis=0) < _SAME_PLACE
        return set(own[near].tolist())

    def _drop_the_needless(self, retracing: set[int]) -> None:
        target = self.leader.best.height
        for index, search in enumerate(self._active):
            hope = search.best.height + _SPELLS * search.gain_over(_SPELL_STEPS) + _MARGIN
            if index in retracing or hope < target:
                self._kept.remove(search)
                search.stop()
