"""One person's likelihood, held as an adaptive importance sample (Cornuet et al. 2012).

A weight is likelihood over proposal, with no prior in it. So one sample serves every
population that is tried, and the costly likelihood is never evaluated again.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from movingdots.circular import TAU, Array, von_mises
from movingdots.data.sitting import Sitting
from movingdots.fitting.result import Fit
from movingdots.fitting.transform import Transform
from movingdots.likelihood.likelihood import Likelihood
from movingdots.likelihood.resolution import ROUGH
from movingdots.models.definition import Model
from movingdots.models.expansion import free_parameters
from movingdots.pooling.weights import fitted_proposal, heavy_tailed
from movingdots.simulation.design import PAPER

_OWN_DRAWS, _POPULATION_DRAWS = 208, 48
_MOTOR_GRID = np.geomspace(1, 180, 200)
# Motor noises whose likelihood is this many e-folds below the best are not considered.
_MOTOR_REACH = 12


class Person(NamedTuple):
    responses: Sitting
    plain: Fit
    """Tells the sampler where to look first."""


def population_scales(model: Model) -> Transform:
    """Trials say little about a width far below σ_m, so there the population decides.

    A log-normal one would all but rule such widths out; a normal one of roots does not.
    """
    return Transform(list(free_parameters(model, PAPER, False).values()), roots=True)


def _motor_log_likelihood(errors: Array) -> Array:
    """On the grid of σ_m, with the high-contrast lapse rate integrated out."""
    lapses = ((np.arange(12) + 0.5) / 12) ** 4  # even quantiles of a Beta(¼, 1) prior
    # Rounding to 0.1° bounds the work, however many trials there are.
    values, counts = np.unique(np.round(np.abs(errors), 1), return_counts=True)
    bells = von_mises(np.radians(values), np.radians(_MOTOR_GRID)[:, None])
    by_lapse = [np.log((1 - lapse) * bells + lapse / TAU) @ counts for lapse in lapses]
    return special.logsumexp(by_lapse, axis=0)


class Sample:
    """Points of the unit cube, whose last coordinate is σ_m."""

    def __init__(self, model: Model, person: Person, rng: np.random.Generator) -> None:
        self._rng, self._stretch = rng, population_scales(model)
        self._motor = _motor_log_likelihood(person.responses.high_contrast_errors)
        self._least_sigma_m = _MOTOR_GRID[self._motor > self._motor.max() - _MOTOR_REACH][0]
        self._likelihood = Likelihood(model, person.responses, uncertain_motor=True)
        estimates = [person.plain.parameters[p.name] for p in model.parameters]
        self.plain = self._stretch.point(np.array([*estimates, person.plain.sigma_m]))
        self.points, self.log_weights = np.empty((0, len(self.plain))), np.empty(0)
        self._log_likelihood = np.empty(0)
        self._proposals: list[tuple[Any, int]] = []
        self._proposal_density = np.empty(0)

    def _evaluate(self, points: Array) -> Array:
        vectors = self._stretch.vectors(np.clip(points, 0, 1))
        possible = ((points > 0) & (points < 1)).all(axis=1) & (
            vectors[:, -1] >= self._least_sigma_m
        )
        values = np.full(len(points), -np.inf)
        for rows in np.array_split(np.flatnonzero(possible), 2) if possible.sum() > 1 else ():
            sigma_m = vectors[rows, -1]
            values[rows] = self._likelihood(vectors[rows], ROUGH)
            values[rows] += np.interp(sigma_m, _MOTOR_GRID, self._motor)
        return values

    def log_posterior(self, mean: Array, sd: Array) -> Array:
        return self.log_weights - (((self.points - mean) / sd) ** 2).sum(axis=1) / 2

    def extend(self, mean: Array, sd: Array) -> None:
        """Draws more points where the posterior under this population seems to lie."""
        if np.isfinite(self.log_weights).sum() > 2 * len(mean):
            own = fitted_proposal(self.points, self.log_posterior(mean, sd))
        else:
            own = heavy_tailed(self.plain, np.diag(np.full(len(mean), 0.04**2)))
        # Draws from the population guard against a mode that has not been met yet.
        new = [(own, _OWN_DRAWS), (heavy_tailed(mean, np.diag(sd**2)), _POPULATION_DRAWS)]
        points = np.vstack([proposal.rvs(count, self._rng) for proposal, count in new])

        def density(proposals: list[tuple[Any, int]], at: Array) -> Array:
            return sum(
                (count * proposal.pdf(at) for proposal, count in proposals), np.zeros(len(at))
            )

        self.points = np.vstack([self.points, points])
        self._log_likelihood = np.append(self._log_likelihood, self._evaluate(points))
        earlier = np.append(self._proposal_density, density(self._proposals, points))
        self._proposal_density = earlier + density(new, self.points)
        self._proposals += new
        self.log_weights = self._log_likelihood - np.log(self._proposal_density)
