"""The log-likelihood over a unit cube, on which the search works."""

from collections.abc import Callable

import numpy as np

from movingdots.circular import Array
from movingdots.fitting.stretch import Stretch
from movingdots.models.likelihood import Likelihood
from movingdots.models.task import GLANCE

_STEP = 2e-6
_ROWS_AT_ONCE = 96


class Surface:
    """Takes points of the unit cube, one a row."""

    def __init__(self, likelihood: Likelihood) -> None:
        self.likelihood = likelihood
        layout = likelihood.layout
        self.stretch = Stretch(layout.parameters)
        self.shares = np.array([p.kind == "share" and not p.by_log_odds for p in layout.parameters])
        # Parameters that are named after different directions bear on different trials,
        # so one step serves them all.
        self.family = np.unique([p.name for p in layout.parameters], return_inverse=True)[1]
        self._steps = self.family == np.arange(-1, self.family.max() + 1)[:, None]
        self._trials = layout.affects[:, likelihood.stimulus_of_trial].T.astype(float)
        self.local = np.array([p.per_distance is not None for p in layout.parameters])
        _, distance = np.unique(np.abs(layout.task.directions), return_inverse=True)
        self._trial_distance = np.eye(distance.max() + 1)[distance[likelihood.stimulus_of_trial]]
        self._parameter_distance = distance[layout.affects.argmax(axis=1)]

    def _summed(self, points: Array, refinement: int, total: Callable[[Array], Array]) -> Array:
        """Applies `total` to log-likelihoods as (point, variant, trial), in passes.

        A point's variants stay together, and no more than one pass is held in memory.
        """
        size = max(1, _ROWS_AT_ONCE // points.shape[1])
        vectors, totals = self.stretch.vectors(points), []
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

    def sweeps(self, base: Array, levels: Array) -> Array:
        """The change in height as each parameter alone takes each level."""
        variants = np.where(self._steps, levels[:, None, None], base)
        return self._summed(variants, GLANCE, self._effects)[:, 1].T

    def profiled(self, points: Array, levels: Array) -> tuple[Array, Array]:
        """The points with each direction's own parameters at their best level, and heights.

        `levels` has a row for each combination to try, and a column for each family.
        """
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
