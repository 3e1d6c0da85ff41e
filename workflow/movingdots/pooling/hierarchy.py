"""Pooled estimates, and effects of traits and groups, for a cohort."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import special

from movingdots.circular import Array
from movingdots.models.definition import Model
from movingdots.models.parameters import SIGMA_M
from movingdots.pooling.person import Person, Sample, population_scales
from movingdots.pooling.population import ENOUGH_DRAWS, Population, population_quantiles
from movingdots.pooling.weights import effective_size, resampled, summary
from movingdots.seeding import stream

_LEAST_ROUNDS, _MOST_ROUNDS = 3, 24
_WANTED_PER_PERSON, ENOUGH_PER_PERSON = 200, 100
_KEPT_PER_PERSON = 512
# Samples are aimed at a population this much wider than the likeliest, which is uncertain.
_WIDER = 1.3


class Hierarchy:
    """Samples each person once; the population and each trait's effect then come cheaply."""

    def __init__(self, model: Model, people: Mapping[str, Person], seed: int) -> None:
        self._seed, self._ids = seed, pd.Index(list(people))
        self._names = [parameter.name for parameter in (*model.parameters, SIGMA_M)]
        self._stretch = population_scales(model)
        samples = [
            Sample(model, person, stream(seed, "pooling", name)) for name, person in people.items()
        ]
        plain = np.array([sample.plain for sample in samples])
        spread = np.subtract(*np.percentile(plain, [84, 16], axis=0)) / 2
        self._mode = np.array([np.median(plain, axis=0), np.log(np.maximum(spread, 0.05))])
        rng, wanting = stream(seed, "thinning"), samples
        for done in range(1, _MOST_ROUNDS + 1):
            for sample in wanting:
                sample.extend(*self._aim)
            self._points, self._log_weights = map(
                np.array, zip(*(self._thinned(s, rng) for s in samples), strict=True)
            )
            self._mode = Population(self._points, self._log_weights).mode(self._mode)
            self._sizes = np.array([effective_size(s.log_posterior(*self._aim)) for s in samples])
            enough = (self._sizes >= _WANTED_PER_PERSON) & (done >= _LEAST_ROUNDS)
            if not (wanting := [s for s, has in zip(samples, enough, strict=True) if not has]):
                break

    @property
    def _aim(self) -> tuple[Array, Array]:
        return self._mode[0], _WIDER * np.exp(self._mode[1])

    def _thinned(self, sample: Sample, rng: np.random.Generator) -> tuple[Array, Array]:
        """The same number of points for everyone, and their weights with no prior."""
        log_posterior = sample.log_posterior(*self._aim)
        kept = resampled(log_posterior, _KEPT_PER_PERSON, rng)
        return sample.points[kept], sample.log_weights[kept] - log_posterior[kept]

    def estimates(self) -> pd.DataFrame:
        """Each person's posterior means and 95% intervals."""
        population = Population(self._points, self._log_weights)
        posterior = population.posterior(self._mode, stream(self._seed, "population"))
        summaries = map(
            summary, self._stretch.vectors(self._points), population.person_weights(posterior)
        )
        index = pd.MultiIndex.from_product(
            [self._ids, self._names], names=["participant", "parameter"]
        )
        table = pd.DataFrame(np.vstack(list(summaries)), index, ["estimate", "lower", "upper"])
        draws, sizes = (
            effective_size(posterior.log_weights),
            np.repeat(self._sizes, len(self._names)),
        )
        converged = (sizes >= ENOUGH_PER_PERSON) & (draws >= ENOUGH_DRAWS)
        return table.assign(
            effective_draws=np.minimum(sizes, draws).round(), converged=converged
        ).reset_index()

    def effects(self, covariate: "pd.Series[float]") -> pd.DataFrame:
        """The change in each parameter's mean for one unit of the covariate, at its mean."""
        values = covariate.reindex(self._ids).to_numpy(float)
        known = ~np.isnan(values)
        population = Population(
            self._points[known], self._log_weights[known], values[known] - values[known].mean()
        )
        posterior = population.posterior(
            self._mode, stream(self._seed, "effect", str(covariate.name))
        )
        low, high = (
            self._stretch.vectors(population_quantiles(posterior.settings, x)).mean(axis=0)
            for x in (-0.5, 0.5)
        )
        slopes = summary(high - low, special.softmax(posterior.log_weights))
        table = pd.DataFrame(
            slopes, pd.Index(self._names, name="parameter"), ["slope", "lower", "upper"]
        )
        draws = effective_size(posterior.log_weights)
        converged = draws >= ENOUGH_DRAWS and self._sizes[known].min() >= ENOUGH_PER_PERSON
        return table.assign(
            n=known.sum(), effective_draws=round(draws), converged=converged
        ).reset_index()
