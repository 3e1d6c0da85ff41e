"""The latent scale, on which people are normally distributed."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from numpy.polynomial.hermite_e import hermegauss

from movingdots.circular import TAU, Array, unit, wrap
from movingdots.fitting.transform import Transform
from movingdots.models.parameters import Parameter

# The latent scale bends within about this distance of each bound, so as never to cross it.
KNEE = 0.02
_NODES, _WEIGHTS = hermegauss(7)


@cache
def _transform(parameters: tuple[Parameter, ...]) -> Transform:
    return Transform(parameters, roots=True)


class LatentScale:
    """The fits' unit cube with widths by their roots, and edges that stretch to infinity.

    Trials say little about a width far below σ_m, so there the population decides. A log-normal
    one would all but rule such widths out; a normal one of roots does not.
    """

    def __init__(
        self, parameters: Mapping[str, Parameter], period: float, plain: pd.DataFrame | None = None
    ) -> None:
        """An angle that may lie anywhere on the circle is cut opposite its `plain` estimates."""
        self.names, self._period = list(parameters), period
        self.ranges = np.array([np.ptp(p.bounds) for p in parameters.values()])
        self.in_degrees = np.array([bool(p.unit) for p in parameters.values()])
        self._middles = np.array([np.mean(p.bounds) for p in parameters.values()])
        angles = np.array([p.kind == "angle" for p in parameters.values()])
        self._circular = angles & (self.ranges == period) & (plain is not None)
        self._centres = self._middles.copy()
        if plain is not None:
            turns = unit(plain[self.names].to_numpy(float) * TAU / period)
            centres = np.angle(np.nansum(turns, axis=0)) * period / TAU
            self._centres[self._circular] = self._near(centres, self._middles)[self._circular]
        moved = zip(parameters.values(), self._centres - self._middles, strict=True)
        # With no function among its attributes, the scale can be saved for the next job.
        self._parameters = tuple(
            replace(p, bounds=(p.bounds[0] + by, p.bounds[1] + by), per_distance=None)
            for p, by in moved
        )

    def _near(self, values: Array, centres: Array) -> Array:
        return np.where(self._circular, centres + wrap(values - centres, self._period), values)

    def vector(self, named: Mapping[str, float]) -> Array:
        """As `values` would give them, with no cut among the cohort's angles. NaN if missing."""
        return self._near(np.array([named.get(name, np.nan) for name in self.names]), self._centres)

    def values(self, latent: Array) -> Array:
        """In users' units. The last axis is the parameter."""
        distance = (0.5 - np.abs(latent - 0.5)) / KNEE
        inside = KNEE * (np.maximum(distance, 0) + np.log1p(np.exp(-np.abs(distance))))
        return _transform(self._parameters).vectors(np.where(latent < 0.5, inside, 1 - inside))

    def settings(self, latent: Array) -> Array:
        """The same within the model's bounds, for its likelihood."""
        return self._near(self.values(latent), self._middles)

    def latent(self, values: Array) -> Array:
        """Of one setting. A value on a bound is taken a little inside it."""
        point = _transform(self._parameters).point(self._near(values, self._centres))
        distance = KNEE * np.log(np.expm1(np.maximum(0.5 - np.abs(point - 0.5), KNEE / 4) / KNEE))
        return np.where(point < 0.5, distance, 1 - distance)

    def mean(self, centre: Array, variance: Array) -> Array:
        """In users' units, of a normal distribution on the latent scale."""
        sd = np.sqrt(variance)
        terms = [w * self.values(centre + x * sd) for x, w in zip(_NODES, _WEIGHTS, strict=True)]
        return np.sum(terms, axis=0) / _WEIGHTS.sum()
