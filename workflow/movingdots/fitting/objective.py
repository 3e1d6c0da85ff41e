"""The log-likelihood over a unit cube, on which the search works."""

from collections.abc import Callable

import numpy as np

from movingdots.circular import Array
from movingdots.fitting.transform import Transform
from movingdots.likelihood.likelihood import Likelihood
from movingdots.likelihood.resolution import GLANCE
from movingdots.models.parameters import SIGMA_M

_STEP = 2e-6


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
        affects = own.affects[:, likelihood.stimulus_of_trial] | model.gives_density
        self._trials = affects.T.astype(float)
        self.mixing = np.array(
            [
                p.kind == "proportion" and not (p.of_prior or model.gives_density)
                for p in own.parameters
            ]
        )
        """The proportions that mix densities, in which the likelihood is concave."""
        self.motor = np.equal(names, SIGMA_M.name)
        self.local = np.array([p.per_distance is not None for p in own.parameters])
        if self.local.any():
            _, distance = np.unique(np.abs(own.trials.direction), return_inverse=True)
            of_trial = distance[likelihood.stimulus_of_trial]
            self._trial_distance = np.eye(distance.max() + 1)[of_trial]
            self._parameter_distance = distance[own.affects.argmax(axis=1)]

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

    def _effects(self, trials: Array) -> Array:
        """From the variants of `_steps`, as (point, 3, parameter).

        These are the height, each parameter's change to it, and its sum of squared changes.
        """
        changes = trials[:, 1:] - trials[:, :1]
        effects = np.empty((len(trials), 3, len(self.family)))
        effects[:, 0] = trials[:, 0].sum(axis=1, keepdims=True)
        for row, terms in enumerate([changes, changes**2], 1):
            effects[:, row] = (terms @ self._trials)[:, self.family, np.arange(len(self.family))]
        return effects

    def sweeps(self, base: Array, levels: Array, refinement: int = GLANCE) -> Array:
        """The change in height as each parameter alone takes each level."""
        variants = np.where(self._steps, levels[:, None, None], base)
        return self._summed(variants, refinement, self._effects)[:, 1].T

    def profiled(self, points: Array, levels: Array) -> tuple[Array, Array]:
        """The points with each direction's own parameters at their best level, and heights.

        `levels` has a row for each combination to try, and a column for each family.
        """
        if not self.local.any():
            return points, self.likelihood(self.transform.vectors(points), GLANCE)
        variants = np.where(self.local, levels[:, self.family], points[:, None])
        by_distance = self._summed(variants, GLANCE, lambda trials: trials @ self._trial_distance)
        best = by_distance.argmax(axis=1)[:, self._parameter_distance]
        chosen = np.take_along_axis(variants, best[:, None], axis=1)[:, 0]
        return chosen, by_distance.max(axis=1).sum(axis=1)

    def slopes(self, points: Array, refinement: int) -> tuple[Array, Array, Array]:
        """Each point's height, gradient, and the information in each coordinate."""
        step = np.where(points > 0.5, -_STEP, _STEP)
        variants = points[:, None] + self._steps * step[:, None]
        heights, changes, squares = self._summed(variants, refinement, self._effects).swapaxes(0, 1)
        return heights[:, 0], changes / step, squares / _STEP**2
