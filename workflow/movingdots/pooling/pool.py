"""The rounds in which each sitting's sample closes in on where the population lies."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.data.sitting import Key, Sitting
from movingdots.fitting.result import Fit
from movingdots.models.definition import Model
from movingdots.pooling import ROUNDS
from movingdots.pooling.evidence import Evidence, plain_values, pooled_likelihood
from movingdots.pooling.gibbs import Gibbs
from movingdots.pooling.sample import Sample
from movingdots.pooling.scale import LatentScale
from movingdots.pooling.sites import Sites
from movingdots.pooling.surrogate import Normal
from movingdots.seeding import stream

# Samples are aimed at a population this much wider than the likeliest, to serve every regression.
_WIDER = 1.3
_FIRST_EXTENSIONS, _MOST_EXTENSIONS = 2, 4
_DRAWS_PER_SQUARE_DEGREE, _MOST_WANTED = 22, 700
_PILOT_SWEEPS, _PILOT_SITTINGS = 40, 200


class Aim(NamedTuple):
    """What the sittings of one round share."""

    scale: LatentScale
    motor_measured: bool
    population: Normal
    """Of all sittings, with no predictor, as far as it is known."""
    round: int = 0


EvidenceOf = Callable[[Key, Aim], Evidence]


def _widened(population: Normal) -> Normal:
    mean, covariance = population
    return Normal(mean, _WIDER**2 * (covariance + np.diag(covariance.diagonal())) / 2)


def first_aim(model: Model, sittings: Iterable[Sitting], fits: Sequence[Fit]) -> Aim:
    """From the spread of the plain fits. `sittings` are theirs, and are read only as needed."""
    for sitting in sittings:
        if measured := sitting.sigma_m is not None:
            break
    parameters = pooled_likelihood(model, sitting, measured).parameters
    plain = pd.DataFrame(map(plain_values, fits))[list(parameters)]
    scale = LatentScale(parameters, sitting.design.period, plain)
    plain = plain.fillna({name: p.typical for name, p in parameters.items()})
    starts = list(map(scale.latent, plain.to_numpy(float)))
    low, middle, high = np.percentile(starts, [16, 50, 84], axis=0)
    return Aim(scale, measured, Normal(middle, np.diag(np.maximum((high - low) / 2, 0.05) ** 2)))


def next_aim(aim: Aim, samples: Sequence[Sample], seed: int) -> Aim:
    """From a short run on the samples so far."""
    rng = stream(seed, "pooling pilot", aim.round)
    some = rng.permutation(len(samples))[:_PILOT_SITTINGS].tolist()
    sites = Sites([samples[i] for i in some], np.arange(len(some)))
    gibbs = Gibbs(sites, np.ones((len(some), 1)), aim.population, 4, rng)
    gibbs.run(_PILOT_SWEEPS)
    [population] = gibbs.run(_PILOT_SWEEPS).typical(np.ones((1, 1)))
    return aim._replace(population=population, round=aim.round + 1)


def _wanted_draws(sample: Sample, aim: Aim) -> float:
    """A wide interval needs more of them, for its ends to be as steady in degrees."""
    mean, sd = sample.posterior(aim.population)
    degrees = (aim.scale.values(mean + sd) - aim.scale.values(mean - sd)) / 2
    widest = degrees[aim.scale.in_degrees].max(initial=0)
    return min(_DRAWS_PER_SQUARE_DEGREE * widest**2, _MOST_WANTED)


def advanced(
    sample: Sample | None, key: Key, evidence_of: EvidenceOf, aim: Aim, seed: int
) -> Sample:
    """One sitting's part in a round. Only the first round has no sample to start from."""
    evidence, population = cache(partial(evidence_of, key, aim)), aim.population
    if sample is not None:
        for done in range(_MOST_EXTENSIONS):
            priors = _widened(population), population
            wanted = _wanted_draws(sample, aim)
            lacking = (prior for prior in priors if not sample.suffices(prior, wanted))
            if sample.spent or not (prior := next(lacking, None)):
                break
            sample.extend(evidence(), prior, 2 ** (1 + done // 2))
            sample.refit(priors[0])
        return sample
    sample = Sample(evidence(), stream(seed, "pooling", *key))
    for _ in range(_FIRST_EXTENSIONS):
        sample.extend(evidence(), _widened(population))
        sample.refit(_widened(population))
    return sample


class Pool:
    """A cohort's samples, with each person's sittings together."""

    def __init__(
        self, aim: Aim, samples: Mapping[Key, Sample], evidence_of: EvidenceOf, seed: int
    ) -> None:
        self.scale, self.population, self.seed = aim.scale, aim.population, seed
        self.keys, self.samples = list(samples), list(samples.values())
        self._aim, self._evidence_of = aim, evidence_of
        self._people = pd.factorize(np.array([key[0] for key in samples], object))[0]

    def improved(self, priors: Mapping[int, Normal]) -> Pool:
        """A copy in which these sittings are sampled further, each for its own prior."""
        samples = dict(zip(self.keys, self.samples, strict=True))
        for i, prior in priors.items():
            key, aim = self.keys[i], self._aim._replace(population=prior)
            samples[key] = advanced(deepcopy(samples[key]), key, self._evidence_of, aim, self.seed)
        return Pool(self._aim, samples, self._evidence_of, self.seed)

    def sites(self, sittings: Array) -> Sites:
        return Sites([self.samples[i] for i in sittings], self._people[sittings])

    def batches(self, size: int) -> list[Array]:
        """The sittings, those of this many people at a time."""
        starts = np.searchsorted(self._people, np.arange(size, self._people[-1] + 1, size))
        return np.split(np.arange(len(self.keys)), starts)


def pooled(model: Model, fitted: Mapping[Key, tuple[Sitting, Fit]], seed: int) -> Pool:
    """Every round in one process. The workflow spreads the same steps over jobs."""

    def evidence_of(key: Key, aim: Aim) -> Evidence:
        return Evidence(model, *fitted[key], aim.scale, aim.motor_measured)

    sittings, fits = zip(*fitted.values(), strict=True)
    aim, samples = first_aim(model, sittings, fits), dict[Key, Sample]()
    for _ in range(ROUNDS):
        if samples:
            aim = next_aim(aim, list(samples.values()), seed)
        samples = {key: advanced(samples.get(key), key, evidence_of, aim, seed) for key in fitted}
    return Pool(aim, samples, evidence_of, seed)
