"""The log-likelihood over a unit cube, on which the search works."""

import numpy as np

from movingdots.circular import Array
from movingdots.fitting.stretch import Stretch
from movingdots.models.likelihood import Likelihood
from movingdots.models.task import ROUGH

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
        self._trials = layout.affects[:, likelihood.stimulus_of_trial]
        self.local = np.array([p.per_distance is not None for p in layout.parameters])
        _, distance = np.unique(np.abs(layout.task.directions), return_inverse=True)
        self._trial_distance = np.eye(distance.max() + 1)[distance[likelihood.stimulus_of_trial]]
        self._parameter_distance = distance[layout.affects.argmax(axis=1)]

    def _by_trial(self, points: Array, refinement: int) -> Array:
        """(point, variant, trial), in passes that keep a point's variants together."""
        size = max(1, _ROWS_AT_ONCE // points.shape[1])
        vectors = self.stretch.vectors(points)
        passes = [
            self.likelihood.by_trial(
                vectors[i : i + size].reshape(-1, len(self.family)), refinement
            )
            for i in range(0, len(points), size)
        ]
        return np.concatenate(passes).reshape(*points.shape[:2], -1)

    def sweeps(self, base: Array, levels: Array) -> Array:
        """The change in height as each parameter alone takes each level."""
        trials = self._by_trial(np.where(self._steps, levels[:, None, None], base), ROUGH)
        return self._changes(trials).sum(axis=2).T

    def _changes(self, trials: Array) -> Array:
        """From the variants of `_steps`: each parameter's effect on each trial."""
        return (trials[:, 1:] - trials[:, :1])[:, self.family] * self._trials

    def profiled(self, points: Array, levels: Array) -> tuple[Array, Array]:
        """The points with each direction's own parameters at their best level, and heights.

        `levels` has a row for each combination to try, and a column for each family.
        """
        variants = np.where(self.local, levels[:, self.family], points[:, None])
        by_distance = self._by_trial(variants, ROUGH) @ self._trial_distance
        best = by_distance.argmax(axis=1)[:, self._parameter_distance]
        chosen = np.take_along_axis(variants, best[:, None], axis=1)[:, 0]
        return chosen, by_distance.max(axis=1).sum(axis=1)

    def slopes(self, points: Array, refinement: int) -> tuple[Array, Array, Array]:
        """Each point's height, gradient, and the information in each coordinate."""
        step = np.where(points > 0.5, -_STEP, _STEP)
        trials = self._by_trial(points[:, None] + self._steps * step[:, None], refinement)
        changes = self._changes(trials)
        information = np.einsum("pkt,pkt->pk", changes, changes) / _STEP**2
        return trials[:, 0].sum(axis=1), changes.sum(axis=2) / step, information
