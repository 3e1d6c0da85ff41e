"""One local search."""

import math
from typing import NamedTuple

import nlopt
import numpy as np
from greenlet import getcurrent, greenlet

from movingdots.circular import Array

_MAX_STEPS = 70
# At a kink SLSQP can spend all its steps on line searches that gain next to nothing.
_STALL_STEPS, _STALL_GAIN = 8, 3e-4


class Peak(NamedTuple):
    point: Array
    height: float


class LocalSearch:
    """One run of NLopt's SLSQP, in a coroutine that pauses for each evaluation."""

    def __init__(self, start: Array, information: Array, tolerance: float) -> None:
        self.wanted = start
        self.best = Peak(start, -np.inf)
        self.history: list[float] = []
        """The best height after each evaluation."""
        self._asked, self._answer = b"", (-np.inf, start)
        # In units of about one standard error, the first step is already a good one.
        self._scale = np.sqrt(information.clip(30, 1e5))
        self._optimiser = nlopt.opt(nlopt.LD_SLSQP, len(start))
        self._optimiser.set_lower_bounds(0)
        self._optimiser.set_upper_bounds(self._scale)
        self._optimiser.set_max_objective(self._ask)
        self._optimiser.set_ftol_abs(tolerance)
        self._optimiser.set_maxeval(_MAX_STEPS)
        # Stopping on round-off is ordinary, and the best point is recorded here anyway.
        self._optimiser.set_exceptions_enabled(False)
        self._caller = getcurrent()
        self._run = greenlet(self._optimise)
        self._run.switch(start * self._scale)

    @property
    def finished(self) -> bool:
        return bool(self._run.dead)

    def _optimise(self, start: Array) -> None:
        self._optimiser.optimize(start)
        del self._optimiser  # it refers back to this search, where the collector cannot see

    def _ask(self, scaled: Array, gradient_out: Array) -> float:
        # After a line search, SLSQP asks for its last point again.
        if (asked := scaled.tobytes()) != self._asked:
            self._asked, self.wanted = asked, scaled / self._scale
            self._answer = self._caller.switch()
        height, gradient = self._answer
        if gradient_out.size:
            np.divide(gradient, self._scale, out=gradient_out)
        return height

    def tell(self, height: float, gradient: Array) -> None:
        """Gives the evaluation of `wanted`, and runs on to the next."""
        if height > self.best.height:
            self.best = Peak(self.wanted, height)
        self.history.append(self.best.height)
        self._run.switch(height, gradient)
        stalled = self.gain_over(_STALL_STEPS) < _STALL_GAIN
        if stalled or not math.isfinite(sum(self.wanted.tolist())):
            self.stop()

    def gain_over(self, steps: int) -> float:
        """In the latest evaluations; infinite until there have been so many."""
        return self.history[-1] - self.history[-1 - steps] if len(self.history) > steps else np.inf

    def stop(self) -> None:
        while not self.finished:
            self._optimiser.force_stop()
            self._run.switch(self.best.height, np.zeros_like(self._scale))
