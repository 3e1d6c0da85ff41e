"""Local searches in the unit cube, held in arrays so that one NumPy call steps them all.

Each is a trust-region Newton search. Its curvature is the outer product of the trials' scores
(Berndt, Hall, Hall & Hausman 1974), which the gradient gives for nothing, corrected by BFGS
where the model is wrong. That takes about half the steps of a general optimiser.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from movingdots.circular import Array

_FIRST_RADIUS, _LARGEST_RADIUS = 0.2, 0.5
_RIDGE = 0.05
"""The least curvature, which keeps a parameter with no effect from making a matrix singular."""
_MEMORY = 1.0
"""A correction fades over steps that are longer than this many standard errors."""
_DAMPINGS = np.append(0, 2.0 ** np.arange(-9, 1))[:, None]
_LEAST_SHARE = 0.2
"""One step leaves at least this share of the curvature along it."""
_MOST_SURPRISE = 10
"""It adds at most this multiple. A step off a cliff would otherwise halt the search for good."""
HISTORY = 8


class Slopes(NamedTuple):
    """At some points, one a row."""

    height: Array
    gradient: Array
    information: Array
    sketch: Array
    """A few sums of the trials' log-likelihoods, and then each parameter's slope of those."""


def _times(matrices: Array, vectors: Array) -> Array:
    return (matrices @ vectors[..., None])[..., 0]


def _outer(vectors: Array, divisors: Array) -> Array:
    return vectors[:, :, None] * (vectors / divisors[:, None])[:, None]


def _root(information: Array) -> Array:
    identity = np.eye(information.shape[1])
    return np.linalg.cholesky(information * (1 + 1e-9 * identity) + _RIDGE * identity)


def _within(radius: Array, curvature: Array, gradient: Array) -> Array:
    """The least damped Newton step that is no longer than the radius."""
    values, axes = np.linalg.eigh(curvature)
    along = gradient[:, None] @ axes
    enough = np.sqrt(np.vecdot(gradient, gradient)) / radius
    steps = along / (np.abs(values[:, None]) + 1e-12 + _DAMPINGS * enough[:, None, None])
    lengths = np.sqrt(np.vecdot(steps, steps))
    least = np.arange(len(steps)), (lengths < 1.3 * radius[:, None]).argmax(axis=1)
    return _times(axes, steps[least])


@dataclass
class LocalSearches:
    """Every field has a row for each search."""

    point: Array
    """The highest so far."""
    height: Array
    gradient: Array
    root: Array
    """The Cholesky factor of the information there."""
    correction: Array
    """The curvature, in coordinates in which the information is the identity."""
    radius: Array
    wanted: Array
    promise: Array
    """The gain that `wanted` should bring."""
    history: Array
    """The heights before each of the latest steps, oldest first."""
    steps: Array
    sketch: Array
    """As in `Slopes`, at `point`."""

    @classmethod
    def starting(cls, points: Array, slopes: Slopes) -> LocalSearches:
        count, size = points.shape
        return cls(
            points,
            slopes.height,
            slopes.gradient,
            _root(slopes.information),
            np.tile(np.eye(size), (count, 1, 1)),
            np.full(count, _FIRST_RADIUS),
            points,
            np.zeros(count),
            np.full((count, HISTORY), -np.inf),
            np.zeros(count),
            slopes.sketch,
        )

    def __len__(self) -> int:
        return len(self.point)

    def __getitem__(self, rows: Array) -> LocalSearches:
        return LocalSearches(*(field[rows] for field in vars(self).values()))

    def __add__(self, other: LocalSearches) -> LocalSearches:
        return LocalSearches(
            *map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def gain_over(self, steps: int) -> Array:
        """In the latest steps; infinite until there have been so many."""
        return self.height - self.history[:, -steps]

    def sketch_ahead(self) -> Array:
        """What the sums should be at `wanted`."""
        return self.sketch[:, 0] + _times(self.sketch[:, 1:].mT, self.wanted - self.point)

    def tell(self, slopes: Slopes) -> None:
        """Gives the evaluation of `wanted`."""
        step, gain = self.wanted - self.point, slopes.height - self.height
        length, higher = np.sqrt(np.vecdot(step, step)), gain > 0
        achieved = gain / np.maximum(self.promise, 1e-12)
        self.radius = np.where(
            achieved < 0.2,
            length * np.where(achieved < -1, 0.3, 0.5),
            np.where(achieved > 0.6, np.maximum(self.radius, 2 * length), self.radius),
        ).clip(1e-9, _LARGEST_RADIUS)
        fall = self.gradient - slopes.gradient
        self.history = np.column_stack([self.history[:, 1:], self.height])
        self.steps = self.steps + 1
        self.point = np.where(higher[:, None], self.wanted, self.point)
        self.height = np.where(higher, slopes.height, self.height)
        self.gradient = np.where(higher[:, None], slopes.gradient, self.gradient)
        self.root = np.where(higher[:, None, None], _root(slopes.information), self.root)
        self.sketch = np.where(higher[:, None, None], slopes.sketch, self.sketch)
        self._correct(
            (step[:, None] @ self.root)[:, 0], np.linalg.solve(self.root, fall[..., None])[..., 0]
        )

    def _correct(self, step: Array, fall: Array) -> None:
        """Powell's damped BFGS update, which keeps the curvature positive."""
        identity = np.eye(step.shape[1])
        near = 1 / (1 + np.vecdot(step, step) / _MEMORY**2)
        expected = _times(self.correction, step)
        square, met = np.vecdot(step, expected) + 1e-30, np.vecdot(step, fall)
        share = np.minimum((1 - _LEAST_SHARE) * square / np.maximum(square - met, 1e-30), 1)
        surprise = fall - expected
        most = np.vecdot(expected, expected) / (np.vecdot(surprise, surprise) + 1e-30)
        fall = expected + np.minimum(share, _MOST_SURPRISE * most**0.5)[:, None] * surprise
        updated = (
            self.correction
            - _outer(expected, square)
            + _outer(fall, np.maximum(np.vecdot(step, fall), _LEAST_SHARE * square))
        )
        self.correction = identity + near[:, None, None] * (updated - identity)

    def propose(self) -> None:
        """Sets `wanted`, and its promise."""
        point, gradient = self.point, self.gradient
        curvature = self.root @ self.correction @ self.root.mT
        free = np.where(gradient > 0, point < 1, point > 0)
        step = np.zeros(point.shape)
        # A coordinate that a step would take out of the cube stops on its face, and is held.
        for _ in range(3):
            pull = (gradient - _times(curvature, step)) * free
            step = step + free * _within(
                self.radius, curvature * free[:, None] * free[..., None], pull
            )
            wanted = (point + step).clip(0, 1)
            if not (stopped := wanted != point + step).any():
                break
            free &= ~stopped
            step = (wanted - point) * ~free
        step = wanted - point
        promise = np.vecdot(step, gradient - _times(curvature, step) / 2)
        self.wanted, self.promise = wanted, promise
