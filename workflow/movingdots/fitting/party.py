"""Many climbs in step, so that one NumPy call evaluates them all."""

import numpy as np

from movingdots.circular import Array
from movingdots.fitting.climb import Climb, Peak
from movingdots.fitting.surface import Surface
from movingdots.models.task import ROUGH

# A climb is dropped when another has been higher this close by, in every coordinate,
_SAME_PLACE = 0.03
# or when it would still trail the best after many more stretches like its last.
_STRETCH_STEPS, _STRETCHES, _MARGIN = 6, 12, 0.5
_REMEMBERED = 500  # of the places that climbs have been, the highest


class Party:
    """Climbs may join at any step."""

    def __init__(self, surface: Surface, tolerance: float = 1e-3, refinement: int = ROUGH) -> None:
        self._surface, self._tolerance, self._refinement = surface, tolerance, refinement
        self._joining: list[Array] = []
        self._active: list[Climb] = []
        self._kept: list[Climb] = []
        # Where climbs have been, as (coordinate, visit), and how high that was.
        self._tracks, self._levels = np.empty((len(surface.family), 0)), np.empty(0)

    @property
    def climbing(self) -> bool:
        return bool(self._active or self._joining)

    @property
    def leader(self) -> Climb:
        return max(self._kept, key=lambda climb: climb.best.height)

    @property
    def peaks(self) -> list[Peak]:
        """Of the climbs that were not dropped."""
        return [climb.best for climb in self._kept]

    def join(self, starts: Array) -> None:
        self._joining.extend(starts)

    def climb(self, steps: float = np.inf) -> None:
        """Until all have finished, or have had so many more evaluations."""
        while self.climbing and steps > 0:
            self._step()
            steps -= 1

    def _step(self) -> None:
        points = np.array([climb.wanted for climb in self._active] + self._joining)
        heights, gradients, information = self._surface.slopes(points, self._refinement)
        for start, own in zip(self._joining, information[len(self._active) :], strict=True):
            self._active.append(Climb(start, own, self._tolerance))
            self._kept.append(self._active[-1])
        self._joining = []
        for climb, height, gradient in zip(self._active, heights.tolist(), gradients, strict=True):
            climb.tell(height, gradient)
        if len(self._kept) > 1:
            points, levels = map(np.array, zip(*[each.best for each in self._active], strict=True))
            self._remember(points.T, levels)
            self._drop_the_needless(self._retracing(points.T, levels))
        self._active = [climb for climb in self._active if not climb.finished]

    def _remember(self, places: Array, levels: Array) -> None:
        if len(self._levels) > _REMEMBERED:
            highest = np.argsort(-self._levels)[:_REMEMBERED]
            self._tracks, self._levels = self._tracks[:, highest], self._levels[highest]
        self._tracks = np.concatenate([self._tracks, places], axis=1)
        self._levels = np.concatenate([self._levels, levels])

    def _retracing(self, places: Array, levels: Array) -> set[int]:
        """The indices of the places near which some climb has been higher."""
        # The first coordinate rules out most pairs, which keeps a great effort within memory.
        own, other = np.nonzero(
            (self._levels > levels[:, None])
            & (np.abs(places[0, :, None] - self._tracks[0]) < _SAME_PLACE)
        )
        near = np.abs(places[:, own] - self._tracks[:, other]).max(axis=0) < _SAME_PLACE
        return set(own[near].tolist())

    def _drop_the_needless(self, retracing: set[int]) -> None:
        target = self.leader.best.height
        for index, climb in enumerate(self._active):
            hope = climb.best.height + _STRETCHES * climb.gain_over(_STRETCH_STEPS) + _MARGIN
            if index in retracing or hope < target:
                self._kept.remove(climb)
                climb.stop()
