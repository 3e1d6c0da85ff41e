"""Every sitting's bells in one set of arrays, whose last axis is the bell."""

from collections.abc import Sequence

import numpy as np

from movingdots.circular import Array, decay
from movingdots.pooling.sample import Sample
from movingdots.pooling.stacked import cholesky, diagonal, forward, inner, times


class Sites:
    """The log of a bell is constant + linear @ z − z @ precision @ z / 2.

    `people` has a code for each sitting, in rising order.
    """

    def __init__(self, samples: Sequence[Sample], people: Array) -> None:
        _, self._first_sittings, self.person = np.unique(people, True, True)
        self.repeated = len(self._first_sittings) < len(people)
        self._counts = np.array([len(sample.bells.heights) for sample in samples])
        self.firsts = self._counts.cumsum() - self._counts
        """Where each sitting's bells begin."""
        self.sitting = np.repeat(np.arange(len(samples)), self._counts)
        size, total = len(samples[0].informed), len(self.sitting)
        self._constant, self._linear = np.empty(total), np.zeros((size, total))
        self._precision = np.zeros((size, size, total))
        for first, sample in zip(self.firsts, samples, strict=True):
            constant, linear, precision = sample.bells.quadratics()
            own, bells = np.flatnonzero(sample.informed), slice(first, first + len(constant))
            self._constant[bells], self._linear[own, bells] = constant, linear.T
            self._precision[own[:, None], own, bells] = precision.T

    def by_person(self, values: Array) -> Array:
        """Sums the last axis, which is the sitting."""
        return np.add.reduceat(values, self._first_sittings, axis=-1)

    def by_person_times(self, values: Array, columns: Array) -> Array:
        """Those sums with each of some (sitting, column) as weights, on a new last axis."""
        counts = np.bincount(self.person)[:, None]
        steps = np.arange(counts.max())
        places = self._first_sittings[:, None] + steps
        weights = columns.take(places, axis=0, mode="clip") * (steps < counts)[..., None]
        rows = values.reshape(-1, len(columns)).T.take(places, axis=0, mode="clip")
        return (rows.mT @ weights).swapaxes(0, 1).reshape(*values.shape[:-1], len(places), -1)

    def _for_each_bell(self, values: Array) -> Array:
        return values if values.shape[-1] == 1 else values.repeat(self._counts, axis=-1)

    def under(self, means: Array, weight: Array) -> tuple[Array, Array, Array]:
        """Each bell times its sitting's normal prior, whose precision is `weight`.

        Returns the factor of the posterior's precision, its linear term divided by that factor,
        and the bell's posterior probability. They end in the axes (chain, bell).
        """
        lower = cholesky(self._precision[:, :, None] + self._for_each_bell(weight))
        push = forward(lower, self._linear[:, None] + self._for_each_bell(times(weight, means)))
        masses = self._constant + np.einsum("i...,i...->...", push, push) / 2
        masses -= self._for_each_bell(np.maximum.reduceat(masses, self.firsts, axis=-1))
        odds = decay(masses) / diagonal(lower).prod(axis=0)
        return lower, push, odds / self._for_each_bell(np.add.reduceat(odds, self.firsts, axis=-1))

    def choose(self, odds: Array, rng: np.random.Generator) -> Array:
        """The number of one of its bells for each (chain, sitting)."""
        levels = np.arange(len(self.firsts)) + rng.random((len(odds), len(self.firsts)))
        below = odds.cumsum(axis=-1) < self._for_each_bell(levels)
        return np.minimum(np.add.reduceat(below, self.firsts, -1, int), self._counts - 1)

    def chosen(self, bells: Array) -> tuple[Array, Array]:
        """The linear terms and precisions of the bells with these (chain, sitting) numbers."""
        places = self.firsts + bells
        return self._linear.take(places, axis=-1), self._precision.take(places, axis=-1)


def integrated(lower: Array, weight: Array, linear: Array) -> tuple[Array, Array]:
    """What a bell says of the mean from which its sitting deviates, with the precision `weight`.

    `lower` is the factor of both precisions' sum. Returns a precision and a linear term.
    """
    pull = forward(lower, np.broadcast_to(weight, lower.shape))
    return weight - inner(pull, pull), times(pull.swapaxes(0, 1), forward(lower, linear))
