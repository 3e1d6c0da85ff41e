"""The posterior of the population, with each person integrated out over their sample."""

from typing import NamedTuple

import numpy as np
from scipy import optimize, special, stats

from movingdots.circular import Array
from movingdots.pooling.weights import effective_size, fitted_proposal, heavy_tailed

# Normal priors on the unit cube, for the rows of a setting: means, log SDs, slopes.
_PRIOR_MEAN = np.array([0.5, np.log(0.1), 0])[:, None]
_PRIOR_SD = np.array([0.5, 1, 0.1])[:, None]
_DRAWS, _MOST_ROUNDS = 800, 12
ENOUGH_DRAWS = 300
_ELEMENTS_AT_ONCE = 400_000


class Posterior(NamedTuple):
    settings: Array
    """(draw, row, parameter)."""
    log_weights: Array


class Population:
    """`points` are (person, draw, parameter), and `covariate` has a value a person."""

    def __init__(self, points: Array, log_weights: Array, covariate: Array | None = None) -> None:
        self._covariate = covariate
        self._shape = (2 if covariate is None else 3, points.shape[2])
        # Centred on each person, so that single precision is enough for many draws.
        self._centre = points.mean(axis=1)
        offset = points - self._centre[:, None]
        log_weights = log_weights - log_weights.max(axis=1, keepdims=True)
        self._terms = (
            np.concatenate([offset, offset**2, log_weights[..., None]], axis=2)
            .transpose(0, 2, 1)
            .copy()
        )

    def _normals(self, settings: Array, people: slice) -> tuple[Array, Array]:
        """Means as (person, draw, parameter), and SDs."""
        mean = np.broadcast_to(settings[:, 0], (len(self._centre[people]), *settings[:, 0].shape))
        if self._covariate is not None:
            mean = mean + self._covariate[people, None, None] * settings[:, 2]
        return mean, np.exp(np.clip(settings[:, 1], -8, 3))

    def _prior_scores(self, settings: Array) -> Array:
        rows = self._shape[0]
        return (settings - _PRIOR_MEAN[:rows]) / _PRIOR_SD[:rows]

    def _evaluate(
        self, settings: Array, dtype: type, averaged: Array | None = None
    ) -> tuple[Array, Array]:
        """The log posterior of each setting, and each person's weights over their sample.

        The weights are averaged over the settings as `averaged` says, if it is given.
        """
        heights = -(self._prior_scores(settings) ** 2).sum(axis=(1, 2)) / 2
        weights = np.zeros((len(self._terms), self._terms.shape[2]))
        # A few people at a time, so that no array holds every person for every setting.
        size = max(1, _ELEMENTS_AT_ONCE // (len(settings) * weights.shape[1]))
        for start in range(0, len(weights), size):
            some = slice(start, start + size)
            mean, sd = self._normals(settings, some)
            offset = mean - self._centre[some, None]
            squares = np.broadcast_to(-0.5 / sd**2, offset.shape)
            coefficients: Array = np.concatenate(
                [offset / sd**2, squares, np.ones_like(offset[..., :1])], axis=2, dtype=dtype
            )
            exponent = coefficients @ self._terms[some].astype(dtype, copy=False)
            top = exponent.max(axis=2, keepdims=True)
            exponent -= top
            terms = np.exp(np.maximum(exponent, -60, out=exponent), out=exponent)
            total = terms.sum(axis=2)
            norms = ((offset / sd) ** 2 / 2 + np.log(sd * _mass_inside(mean, sd))).sum(axis=2)
            heights += (top[..., 0] + np.log(total) - norms).sum(axis=0)
            if averaged is not None:
                weights[some] = ((averaged / total).astype(dtype)[:, None] @ terms)[:, 0]
        return heights, weights

    def _cost_and_gradient(self, flat: Array) -> tuple[float, Array]:
        settings, count = flat.reshape(1, *self._shape), self._shape[1]
        [height], weights = self._evaluate(settings, np.float64, np.ones(1))
        mean, sd = self._normals(settings, slice(None))
        mean, expected = mean[:, 0], (self._terms @ weights[..., None])[..., 0]
        offset = mean - self._centre
        first = (expected[:, :count] - offset) / sd
        second = (expected[:, count:-1] - 2 * offset * expected[:, :count] + offset**2) / sd**2
        # The gradient is each moment under the posterior less the same under the prior.
        ends = np.array([-mean, 1 - mean]) / sd
        at_ends = np.exp(-(ends**2) / 2) / np.sqrt(2 * np.pi) / _mass_inside(mean, sd)
        by_mean = (first - at_ends[0] + at_ends[1]) / sd
        by_log_sd = second - 1 - ends[0] * at_ends[0] + ends[1] * at_ends[1]
        rows = [by_mean.sum(axis=0), by_log_sd.sum(axis=0)]
        rows += [] if self._covariate is None else [self._covariate @ by_mean]
        gradient = rows - self._prior_scores(settings)[0] / _PRIOR_SD[: len(rows)]
        return -height, -gradient.ravel()

    def mode(self, start: Array) -> Array:
        """From a setting's first two rows."""
        full, scale = np.zeros(self._shape), np.ones(self._shape)
        full[:2], scale[::2] = start[:2], np.exp(start[1])
        scale = scale.ravel() / np.sqrt(len(self._centre))

        def scaled(step: Array) -> tuple[float, Array]:
            cost, gradient = self._cost_and_gradient(full.ravel() + step * scale)
            return cost, gradient * scale

        step = optimize.minimize(
            scaled, 0 * scale, jac=True, method="L-BFGS-B", options={"gtol": 0.01}
        ).x
        return full + (step * scale).reshape(self._shape)

    def posterior(self, start: Array, rng: np.random.Generator) -> Posterior:
        """Importance samples from around the mode, until they are worth `ENOUGH_DRAWS`."""
        mode = self.mode(start).ravel()
        hessian = optimize.approx_fprime(mode, lambda flat: self._cost_and_gradient(flat)[1], 1e-5)
        curvatures, axes = np.linalg.eigh(hessian + hessian.T)
        proposals = [heavy_tailed(mode, axes / np.maximum(curvatures / 2, 1) @ axes.T)]
        draws, heights = np.empty((0, len(mode))), np.empty(0)
        while True:
            new = proposals[-1].rvs(_DRAWS, rng)
            draws = np.vstack([draws, new])
            heights = np.append(
                heights, self._evaluate(new.reshape(-1, *self._shape), np.float32)[0]
            )
            log_weights = heights - special.logsumexp(
                [each.logpdf(draws) for each in proposals], axis=0
            )
            if effective_size(log_weights) >= ENOUGH_DRAWS or len(proposals) == _MOST_ROUNDS:
                return Posterior(draws.reshape(-1, *self._shape), log_weights)
            proposals.append(fitted_proposal(draws, log_weights))

    def person_weights(self, posterior: Posterior) -> Array:
        """Each person's posterior over their sample, the population's uncertainty included."""
        return self._evaluate(
            posterior.settings, np.float32, special.softmax(posterior.log_weights)
        )[1]


def _mass_inside(mean: Array, sd: Array) -> Array:
    """Of a normal distribution, between 0 and 1. Written to keep its digits in either tail."""
    distance = np.abs(mean - 0.5)
    return np.maximum(
        special.ndtr((0.5 - distance) / sd) - special.ndtr((-0.5 - distance) / sd), 1e-300
    )


def population_quantiles(settings: Array, covariate: float, count: int = 20) -> Array:
    """Even quantiles of the population at one value of the covariate, on a new first axis."""
    mean, sd = settings[:, 0] + covariate * settings[:, 2], np.exp(settings[:, 1])
    low, high = stats.norm.cdf(-mean / sd), stats.norm.cdf((1 - mean) / sd)
    shares = (np.arange(count)[:, None, None] + 0.5) / count
    return np.clip(mean + sd * special.ndtri(low + shares * (high - low)), 0, 1)
