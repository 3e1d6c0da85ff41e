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


class Party:
    """Climbs may join at any step."""

    def __init__(self, surface: Surface, tolerance: float = 1e-3, refinement: int = ROUGH) -> None:
        self._surface, self._tolerance, self._refinement = surface, tolerance, refinement
        self._joining: list[Array] = []
        self._active: list[Climb] = []
        self._kept: list[Climb] = []
        # Where climbs have been, as (coordinate, 1, visit), and how high that was.
        self._tracks, self._levels = np.empty((len(surface.family), 1, 0)), np.empty(0)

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
            self._drop_the_needless()
        self._active = [climb for climb in self._active if not climb.finished]

    def _drop_the_needless(self) -> None:
        points, levels = map(np.array, zip(*[climb.best for climb in self._active], strict=True))
        places = points.T.copy()
        self._tracks = np.concatenate([self._tracks, places[:, None]], axis=2)
        self._levels = np.concatenate([self._levels, levels])
        near = np.abs(places[..., None] - self._tracks).max(axis=0) < _SAME_PLACE
        retracing = (near & (self._levels > levels[:, None])).any(axis=1).tolist()
        target = self.leader.best.height
        for climb, retraces in zip(self._active, retracing, strict=True):
            hope = climb.best.height + _STRETCHES * climb.gain_over(_STRETCH_STEPS) + _MARGIN
            if retraces or hope < target:
                self._kept.remove(climb)
                climb.stop()
