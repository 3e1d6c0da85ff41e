"""One sitting's likelihood, evaluated on an adaptive importance sample (Cornuet et al. 2012).

The sample has two uses: bells are fitted to it, and are then judged by it.
"""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy import special
from scipy.stats import qmc

from movingdots.circular import Array
from movingdots.pooling.diagnostics import effective_size, pareto_k
from movingdots.pooling.evidence import Evidence
from movingdots.pooling.surrogate import Bells, Normal, fitted, shares

_STEP = 0.004
# A proposal's tails must outlast the posterior's, or a few weights swamp the rest. In many
# dimensions less widening can be afforded.
_WIDER, _WIDER_IN_ALL = 0.25, 0.56
# In case of a ridge or a peak that has not been met yet, this share of the points comes from the
# population, and as many from a proposal that is widened this many times as much.
_DEFENSIVE, _FAR = 0.125, 5
# Fitting to flattened weights gives the tails their say, and intervals end there.
_POWER, _LEAST_POWER = 0.7, 1e-6
# They are flattened further until this share of the points counts. Otherwise too few bells could
# keep the weights too uneven ever to support another.
_LEAST_SHARE = 0.08
# Each of a bell's coefficients needs this many effective points, and fitting costs their square.
_SUPPORT, _COEFFICIENTS, _BELLS = 2, 320, (4, 14)
# A further bell slows every regression, so it must have more to mend the more there are.
_MISFIT_PER_BELL, _CLOSE_FIT, _POOR_FIT = 0.001, 0.006, 0.01
_SMALL_ERROR = 0.06
# What one sitting may cost. With some twenty parameters, more would take hours and seldom help.
_MOST_POINTS, _MOST_COEFFICIENTS = 24_000, 1100


class Check(NamedTuple):
    effective_draws: float
    pareto_k: float
    approximation_error: float
    """The most by which the bells get wrong the probability that a parameter is below a value."""

    def _within(self, effective_draws: float, pareto_k: float, error: float) -> bool:
        enough = self.effective_draws >= effective_draws
        return enough and self.pareto_k <= pareto_k and self.approximation_error <= error

    @property
    def passed(self) -> bool:
        return self._within(100, 0.7, 0.08)

    @property
    def safe(self) -> bool:
        """Sure to pass under a population that is a little different."""
        return self._within(115, 0.65, 0.07)

    @property
    def ample(self) -> bool:
        """With so much to spare that more points are not worth their time."""
        return self._within(140, 0.6, _SMALL_ERROR)


class Sample:
    """Its points and bells leave out the parameters that the sitting does not inform."""

    def __init__(self, evidence: Evidence, rng: np.random.Generator) -> None:
        self.informed = evidence.informed
        size = int(self.informed.sum())
        self._sobol = qmc.Sobol(size + 1, rng=rng)
        self._per_bell = (size + 1) * (size + 2) // 2
        self._usual_bells = int(np.clip(_COEFFICIENTS // self._per_bell, *_BELLS))
        self._proposals: list[tuple[float, Normal]] = []
        self.points, self._values = np.empty((0, size)), np.empty(0)
        self._log_proposal = np.empty(0)
        self.bells, self._best = self._laplace(evidence)

    def _evaluate(self, evidence: Evidence, points: Array) -> Array:
        whole = np.tile(evidence.start, (len(points), 1))
        whole[:, self.informed] = points
        return evidence.log_likelihood(whole)

    def _laplace(self, evidence: Evidence) -> tuple[Bells, float]:
        """A first bell from the curvature at the plain fit, and the log-likelihood there."""
        start = evidence.start[self.informed]
        steps = np.vstack([np.zeros(len(start)), np.eye(len(start))]) * _STEP
        pairs = np.array(list(combinations_with_replacement(range(len(steps)), 2))).T
        values = np.empty((len(steps), len(steps)))
        values[*pairs] = values[*pairs[::-1]] = self._evaluate(
            evidence, start + steps[pairs].sum(axis=0)
        )
        curvatures, axes = np.linalg.eigh(
            -(values[1:, 1:] - values[:1, 1:] - values[1:, :1] + values[0, 0])
        )
        root = np.sqrt(np.maximum(curvatures / _STEP**2, 1))[:, None] * axes.T
        return Bells.around(start, root), float(values.max())

    def _log_weights(self, prior: Normal) -> Array:
        return self._values + prior.log_density(self.points) - self._log_proposal

    def extend(self, evidence: Evidence, population: Normal, batches: int = 1) -> None:
        """Draws more points where the posterior seems to lie."""
        prior = population.marginal(self.informed)
        count = batches * 2 ** int(np.ceil(np.log2(max(4 * self._per_bell, 64))))
        weights, means, covariances = self.bells.posterior(prior)
        wider = 1 + min(_WIDER, _WIDER_IN_ALL / len(prior.mean) ** 0.5)
        whole = Normal.of_mixture(weights, means, covariances)
        far = Normal(whole.mean, (1 + _FAR * (wider - 1)) ** 2 * whole.covariance)
        weights = np.append((1 - 2 * _DEFENSIVE) * weights, [_DEFENSIVE] * 2)
        normals = [*map(Normal, means, wider**2 * covariances, strict=True), far, prior]
        uniform = self._sobol.random(count).clip(1e-9, 1 - 1e-9)
        chosen = np.searchsorted(np.cumsum(weights), uniform[:, 0])
        roots = np.linalg.cholesky([normal.covariance for normal in normals])
        points = np.array([normal.mean for normal in normals])[chosen]
        points += np.matvec(roots[chosen], special.ndtri(uniform[:, 1:]))

        def log_density(proposals: list[tuple[float, Normal]], at: Array) -> Array:
            logs = [log_count + normal.log_density(at) for log_count, normal in proposals]
            return shares(np.array(logs))[0] if logs else np.full(len(at), -np.inf)

        new = [(np.log(count * w), n) for w, n in zip(weights, normals, strict=True) if w > 1e-9]
        earlier = np.append(self._log_proposal, log_density(self._proposals, points))
        self._proposals += new
        self.points = np.vstack([self.points, points])
        self._log_proposal = np.logaddexp(earlier, log_density(new, self.points))
        self._values = np.append(self._values, self._evaluate(evidence, points) - self._best)
        if (rise := self._values.max()) > 0:
            self._best, self._values = self._best + rise, self._values - rise
            self.bells = self.bells._replace(heights=self.bells.heights - rise)

    def refit(self, population: Normal) -> None:
        """Fits the bells where the posterior lies, with as many as the points can support."""
        log_weights, power = self._log_weights(population.marginal(self.informed)), _POWER
        least = max(1.5 * self._per_bell, _LEAST_SHARE * len(self.points))
        while effective_size(power * log_weights) < least and power > _LEAST_POWER:
            power *= 0.7
        self.bells = fitted(self.bells, self.points, self._values, log_weights, power)
        supported = effective_size(power * log_weights) / (_SUPPORT * self._per_bell)
        while len(self.bells.heights) + 1 <= supported and self._wants_a_bell(log_weights):
            self.bells = fitted(
                self._grown(log_weights), self.points, self._values, log_weights, power
            )

    def _wants_a_bell(self, log_weights: Array) -> bool:
        count = len(self.bells.heights)
        if (count + 1) * self._per_bell > _MOST_COEFFICIENTS:
            return False
        if count < self._usual_bells:
            return self._misfit(log_weights) > min(count * _MISFIT_PER_BELL, _CLOSE_FIT)
        return count < 2 * self._usual_bells and self._error(log_weights) > _SMALL_ERROR

    def _grown(self, log_weights: Array) -> Bells:
        """With one more bell, over the mass that the others miss."""
        weights = shares(log_weights)[1]
        missed = weights * -np.expm1(np.minimum(self.bells(self.points) - self._values, 0)) + 1e-12
        worst = int(np.argmax(missed))
        spread = np.atleast_2d(np.cov(self.points.T, aweights=weights + 1e-9, ddof=0))
        root = np.linalg.inv(np.linalg.cholesky(spread))
        height = self._values[worst] + np.log(missed[worst] / weights[worst] / 2)
        return self.bells.with_bell_at(self.points[worst], height, root)

    def _both_weights(self, log_weights: Array) -> tuple[Array, Array]:
        """Of each point, under the likelihood and under the bells."""
        stand_in = log_weights - self._values + self.bells(self.points)
        return shares(log_weights)[1], shares(stand_in)[1]

    def _misfit(self, log_weights: Array) -> float:
        """The squared Hellinger distance between the posterior and the bells' version of it."""
        return float(1 - np.sqrt(np.multiply(*self._both_weights(log_weights))).sum())

    def _error(self, log_weights: Array) -> float:
        gaps = np.subtract(*self._both_weights(log_weights))[self.points.argsort(axis=0)]
        return float(np.abs(gaps.cumsum(axis=0)).max())

    def check(self, population: Normal) -> Check:
        """How well the sample covers the posterior under this population, and the bells fit it."""
        log_weights = self._log_weights(population.marginal(self.informed))
        return Check(effective_size(log_weights), pareto_k(log_weights), self._error(log_weights))

    def posterior(self, population: Normal) -> tuple[Array, Array]:
        """Each parameter's mean and SD. One that the sitting does not inform gets an SD of 0."""
        found = Normal.of_mixture(*self.bells.posterior(population.marginal(self.informed)))
        mean, sd = population.mean.copy(), np.zeros(len(self.informed))
        mean[self.informed], sd[self.informed] = found.mean, np.sqrt(found.covariance.diagonal())
        return mean, sd

    @property
    def spent(self) -> bool:
        return len(self.points) >= _MOST_POINTS

    def suffices(self, population: Normal, wanted_draws: float) -> bool:
        """Not if it is in doubt, or if more points would let more bells mend a poor fit."""
        if len(self.bells.heights) < self._usual_bells:
            log_weights = self._log_weights(population.marginal(self.informed))
            if self._misfit(log_weights) > _POOR_FIT:
                return False
        check = self.check(population)
        return check.ample and check.effective_draws >= wanted_draws
