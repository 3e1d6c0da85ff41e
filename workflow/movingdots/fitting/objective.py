"""The log-likelihood over a unit cube, on which the search works."""

from collections.abc import Callable
from functools import cached_property
from itertools import product

import numpy as np
from scipy.special import xlogy

from movingdots.circular import Array
from movingdots.fitting.local_search import Slopes
from movingdots.fitting.transform import Transform
from movingdots.likelihood.likelihood import Likelihood
from movingdots.likelihood.resolution import GLANCE
from movingdots.models.parameters import ALPHA, SIGMA_M

_STEP = 2e-6
# About 1%, 15% and 65%. Scattered responses may be noise or lapses, and one hides the other.
_LAPSE_LEVELS = (0.05, 0.25, 0.6)
SKETCH = 16
"""Sums of the trials' log-likelihoods under fixed, haphazard signs. The distance between two
points' sums is about that between all their trials' (Johnson & Lindenstrauss 1984)."""


class Objective:
    """Takes points of the unit cube, one a row."""

    def __init__(self, likelihood: Likelihood) -> None:
        self.likelihood = likelihood
        own, model = likelihood.map, likelihood.model
        self.transform = Transform(own.parameters)
        names = [parameter.name for parameter in own.parameters]
        self.kin = np.array([list(dict.fromkeys(names)).index(name) for name in names])
        """The same number for the values of one parameter at each direction and level."""
        # Those values bear on different trials, so one step serves them all. But a density
        # that a user wrote may carry a value from one trial to the next.
        self.family = np.arange(len(names)) if model.gives_density else self.kin
        self._steps = self.family == np.arange(-1, self.family.max() + 1)[:, None]
        shared = len(self._steps) <= len(names)
        self._affects = own.affects[:, likelihood.stimulus_of_trial] * 1.0 if shared else None
        signs = np.random.default_rng(0).choice([-1, 1], (likelihood.n, 1 + SKETCH))
        self._sums = signs / SKETCH**0.5
        self._sums[:, 0] = 1  # the height comes first
        self.mixing = np.array(
            [
                p.kind == "proportion" and not (p.of_prior or model.gives_density)
                for p in own.parameters
            ]
        )
        """The proportions that mix densities, in which the likelihood is concave."""
        self.angle = np.array([p.kind == "angle" for p in own.parameters])
        self.noise = np.array([p.kind == "width" and not p.of_prior for p in own.parameters])
        self.motor = np.equal(names, SIGMA_M.name)
        self.local = np.array([p.per_distance is not None for p in own.parameters])
        lapse = self.mixing & np.equal(names, ALPHA.name)
        self._profiled = self.local if self.local.any() else lapse
        """Those that cost little to try at several levels."""

    def per_estimate(self, height: float) -> float:
        """The log-likelihood of one, per radian of the full circle, less that of any detection."""
        own = self.likelihood
        present = ~np.isnan(own.map.trials.direction[own.stimulus_of_trial])
        answers = np.bincount(2 * present + (np.arange(own.n) < own.estimates), minlength=4)
        detection = xlogy(answers, answers).sum() - xlogy(*[np.bincount(present)] * 2).sum()
        return float((height - detection) / own.estimates - np.log(360 / own.map.trials.period))

    def _summed(self, points: Array, refinement: int, total: Callable[[Array], Array]) -> Array:
        """Applies `total` to log-likelihoods as (point, variant, trial), in passes.

        A point's variants stay together, and no more than one pass is held in memory.
        """
        size = max(1, self.likelihood.rows_at_once // points.shape[1])
        vectors, totals = self.transform.vectors(points), []
        for start in range(0, len(points), size):
            some = vectors[start : start + size]
            trials = self.likelihood.by_trial(some.reshape(-1, len(self.family)), refinement)
            totals.append(total(trials.reshape(*some.shape[:2], -1)))
        return np.concatenate(totals)

    def _changes(self, trials: Array) -> Array:
        """Each parameter's effect on each trial, from the variants of `_steps`."""
        changes = trials[:, 1:] - trials[:, :1]
        return changes if self._affects is None else changes[:, self.family] * self._affects

    def sweeps(self, base: Array, levels: Array, refinement: int = GLANCE) -> Array:
        """The change in height as each parameter alone takes each level."""
        variants = np.where(self._steps, levels[:, None, None], base)
        return self._summed(variants, refinement, lambda each: self._changes(each).sum(axis=2)).T

    @cached_property
    def _levels(self) -> Array:
        """A row for each combination to try of the profiled parameters."""
        families = sorted(set(self.family[self._profiled]))
        each = np.linspace(0.07, 0.93, 7 if len(families) == 1 else 4)
        rows = list(product(each if self.local.any() else _LAPSE_LEVELS, repeat=len(families)))
        levels = np.zeros((len(rows) if families else 0, self.family.max() + 1))
        levels[:, families] = rows
        return levels[:, self.family]

    @cached_property
    def _distances(self) -> tuple[Array, Array]:
        """Which distance from the reference each trial has, as ones, and each parameter's."""
        own = self.likelihood.map
        distance = np.abs(own.trials.direction) if self.local.any() else np.zeros(len(own.trials))
        _, distance = np.unique(distance, return_inverse=True)
        of_trials = np.eye(distance.max() + 1)[distance[self.likelihood.stimulus_of_trial]]
        return of_trials, distance[own.affects.argmax(axis=1)]

    def glance(self, points: Array) -> Array:
        """Their heights, just precisely enough to choose among them."""
        return self.likelihood(self.transform.vectors(points), GLANCE)

    def profiled(self, points: Array) -> tuple[Array, Array]:
        """The points, with each direction's own parameters or else the lapse rate at the best of
        a few levels, and their heights."""
        others = np.where(self._profiled, self._levels, points[:, None])
        variants = np.concatenate([points[:, None], others], axis=1)
        of_trials, of_parameters = self._distances
        by_distance = self._summed(variants, GLANCE, lambda trials: trials @ of_trials)
        best = by_distance.argmax(axis=1)[:, of_parameters]
        chosen = np.take_along_axis(variants, best[:, None], axis=1)[:, 0]
        return chosen, by_distance.max(axis=1).sum(axis=1)

    def _products(self, trials: Array) -> Array:
        """As (point, row, column). The rows are the trials' values, then each parameter's changes.

        The columns are their sums, then their products with each parameter's changes.
        """
        changes = self._changes(trials)
        rows = np.concatenate([trials[:, :1], changes], axis=1)
        return np.concatenate([rows @ self._sums, rows @ changes.mT], axis=2)

    def slopes(self, points: Array, refinement: int) -> Slopes:
        step = np.where(points > 0.5, -_STEP, _STEP)
        moves = self._steps * step[:, None]
        variants = points[:, None] + moves
        products = self._summed(variants, refinement, self._products)
        products[:, 1:] /= step[..., None]
        sums, information = products[..., : 1 + SKETCH], products[:, 1:, 1 + SKETCH :]
        return Slopes(sums[:, 0, 0], sums[:, 1:, 0], information / step[:, None], sums[..., 1:])
