"""What a model needs to know of the experiment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from movingdots.circular import (
    NEGLIGIBLE_MOMENT,
    Array,
    harmonics,
    moments_needed,
    unit,
    von_mises_moments,
)

GLANCE, ROUGH = -1, 0
"""In place of a refinement: just precise enough to choose starts with, and to search with."""


@dataclass(frozen=True, eq=False)
class Task:
    """The stimuli to predict for, and the person's motor noise, in radians.

    A direction of NaN is a trial with no stimulus. The properties are shaped to
    broadcast against moments, whose axes are (setting, stimulus, k).
    """

    directions: Array
    frequent_directions: Array
    sigma_m: float
    refinement: float = 1
    """Multiplies the nodes of every integral."""
    negligible: float = NEGLIGIBLE_MOMENT
    """About the error in a density that comes of leaving out higher moments."""

    @cached_property
    def motor(self) -> Array:
        """The moments of V(0, σ_m). No finer detail of a percept can be observed."""
        moments = von_mises_moments(np.array([self.sigma_m]), moments_needed(self.sigma_m))
        return moments[: np.count_nonzero(moments > self.negligible)]

    @cached_property
    def k(self) -> Array:
        return np.arange(len(self.motor))

    @cached_property
    def uniform(self) -> Array:
        return (self.k == 0).astype(float)

    @cached_property
    def present(self) -> Array:
        return ~np.isnan(self.directions)[:, None]

    @cached_property
    def furthest(self) -> float:
        """How far from 0 a stimulus can be. With no stimulus, x can be anywhere."""
        return float(np.nan_to_num(np.abs(self.directions), nan=np.pi).max())

    @cached_property
    def frequent(self) -> Array:
        return np.isin(np.abs(self.directions), np.abs(self.frequent_directions))[:, None]

    @cached_property
    def side(self) -> Array:
        """+1 or −1 for the half of the circle that was shown; 0 at 0° and 180°."""
        return np.sign(np.round(np.sin(self.directions), 9))[:, None]

    @cached_property
    def shown(self) -> Array:
        """The moments of a point at the direction shown; uniform if there is none."""
        points = harmonics(unit(np.nan_to_num(self.directions)), len(self.k)).T
        return np.where(self.present, points, self.uniform)

    @cached_property
    def von_mises_terms(self) -> Array:
        """Times (κ·cos x, κ·sin x, −log I₀(κ)), these give log(2π·p(x | stimulus)).

        The axes are (x or −x, stimulus, term).
        """
        terms = [np.cos(self.directions), np.sin(self.directions), np.ones_like(self.directions)]
        return np.where(self.present, np.transpose(terms), 0) * [[[1, 1, 1]], [[1, -1, 1]]]
