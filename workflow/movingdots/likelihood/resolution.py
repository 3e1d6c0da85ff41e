"""How finely a percept has to be computed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from movingdots.circular import NEGLIGIBLE_MOMENT, Array, moments_needed, von_mises_moments
from movingdots.likelihood.stimuli import Stimuli

GLANCE, ROUGH = -1, 0
"""In place of a refinement: just precise enough to choose starts with, and to search with."""


@dataclass(frozen=True, eq=False)
class Resolution:
    stimuli: Stimuli
    sigma_m: float
    """The least motor noise to come, in radians. No finer detail of a percept can be observed."""
    refinement: float = 1
    """Multiplies the nodes of every integral."""
    negligible: float = NEGLIGIBLE_MOMENT
    """About the error in a density that comes of leaving out higher moments."""

    @classmethod
    def of(
        cls, stimuli: Stimuli, sigma_m: float, refinement: int, uniform_lapses: bool
    ) -> Resolution:
        if refinement == GLANCE:
            return cls(stimuli, sigma_m, 0.6, 1e-3 if uniform_lapses else 1e-9)
        if refinement == ROUGH:
            return cls(stimuli, sigma_m, 1, 1e-6 if uniform_lapses else 1e-12)
        return cls(stimuli, sigma_m, refinement)

    @cached_property
    def motor(self) -> Array:
        """The moments of V(0, σ_m) that count."""
        moments = von_mises_moments(np.array([self.sigma_m]), moments_needed(self.sigma_m))
        return moments[: max(2, np.count_nonzero(moments > self.negligible))]

    @cached_property
    def k(self) -> Array:
        return np.arange(len(self.motor))
