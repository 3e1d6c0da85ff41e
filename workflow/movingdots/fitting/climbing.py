"""Many local searches in step, so that one NumPy call evaluates them all."""

from typing import NamedTuple

import nlopt
import numpy as np
from greenlet import getcurrent, greenlet

from movingdots.circular import Array
from movingdots.fitting.surface import Surface
from movingdots.models.task import ROUGH

# A climb is dropped when a higher one is this close in every coordinate,
_SAME_PLACE = 0.03
# or when it would still trail the best after many more stretches like its last.
_STRETCH_STEPS, _STRETCHES, _MARGIN = 6, 12, 0.5


class Peak(NamedTuple):
    point: Array
    height: float


class _Climb:
    """One run of NLopt's SLSQP, in a coroutine that pauses for each evaluation."""

    def __init__(self, start: Array, information: Array, tolerance: float, steps: int) -> None:
        self.wanted = start
        self.best = Peak(start, -np.inf)
        self._history: list[float] = []
        self._answer: tuple[float, Array] | None = None
        # In units of about one standard error, the first step is already a good one.
        self._scale = np.sqrt(np.clip(information, 30, 1e5))
        self._optimiser = nlopt.opt(nlopt.LD_SLSQP, len(start))
        self._optimiser.set_lower_bounds(0)
        self._optimiser.set_upper_bounds(self._scale)
        self._optimiser.set_max_objective(self._ask)
        self._optimiser.set_ftol_abs(tolerance)
        self._optimiser.set_maxeval(steps)
        # Stopping on round-off is ordinary, and the best point is recorded here anyway.
        self._optimiser.set_exceptions_enabled(False)
        self._caller = getcurrent()
        self._run = greenlet(self._optimiser.optimize)
        self._run.switch(start * self._scale)

    @property
    def finished(self) -> bool:
        return bool(self._run.dead)

    def _ask(self, scaled: Array, gradient_out: Array) -> float:
        point = scaled / self._scale
        # After a line search, SLSQP asks for its last point again.
        if self._answer is None or (point != self.wanted).any():
            self.wanted = point
            self._answer = self._caller.switch()
        height, gradient = self._answer
        if gradient_out.size:
            gradient_out[:] = gradient / self._scale
        return float(height)

    def tell(self, height: float, gradient: Array) -> None:
        """Gives the evaluation of `wanted`, and runs on to the next."""
        if height > self.best.height:
            self.best = Peak(self.wanted, height)
        self._history.append(self.best.height)
        self._run.switch(height, gradient)
        if not np.isfinite(self.wanted).all():
            self.stop()

    def stop(self) -> None:
        self._optimiser.force_stop()
        while not self.finished:
            self._run.switch(self.best.height, np.zeros_like(self._scale))

    def will_trail(self, target: float) -> bool:
        if len(self._history) <= _STRETCH_STEPS:
            return False
        recent_gain = self._history[-1] - self._history[-1 - _STRETCH_STEPS]
        return self.best.height + _STRETCHES * recent_gain + _MARGIN < target


def climb(
    surface: Surface,
    starts: Array,
    known: list[Peak],
    tolerance: float = 1e-3,
    refinement: int = ROUGH,
    steps: int = 70,
) -> list[Peak]:
    """The peak above each start, but for climbs that retrace or trail a better one."""
    heights, gradients, information = surface.slopes(starts, refinement)
    kept = [
        _Climb(start, own, tolerance, steps) for start, own in zip(starts, information, strict=True)
    ]
    active = list(kept)
    while True:
        for run, height, gradient in zip(active, heights.tolist(), gradients, strict=True):
            run.tell(height, gradient)
        points, levels = map(np.array, zip(*known, *(run.best for run in kept), strict=True))
        own_points, own_levels = map(np.array, zip(*(run.best for run in active), strict=True))
        near = np.abs(own_points[:, None] - points).max(axis=2) < _SAME_PLACE
        overtaken, target = (near & (levels > own_levels[:, None])).any(axis=1), levels.max()
        for run, retraces in zip(active, overtaken, strict=True):
            if retraces or run.will_trail(target):
                kept.remove(run)
                run.stop()
        if not (active := [run for run in active if not run.finished]):
            return [run.best for run in kept]
        heights, gradients, _ = surface.slopes(np.array([run.wanted for run in active]), refinement)
