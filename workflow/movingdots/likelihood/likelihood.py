"""The exact log-likelihood of one sitting under a model."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from movingdots.circular import TAU, Array, harmonics, moments_needed, unit
from movingdots.data.sitting import Sitting
from movingdots.likelihood import pointwise
from movingdots.likelihood.evaluation import Evaluation
from movingdots.models.definition import Model
from movingdots.models.parameters import Parameter

FLOOR = 1e-10
_REFINEMENTS = [2**power for power in range(1, 10)]
_SETTLED = 2e-4
_MOST_ROWS, _MOST_ELEMENTS = 96, 3_000_000
# Nodes times trials, past which an integral for each trial is refined no further.
_MOST_WORK = 3e7


def _density_basis(estimate: Array, count: int) -> Array:
    """Takes moments, viewed as real pairs, to the density of each estimate."""
    terms = harmonics(unit(estimate), count).T * (np.where(np.arange(count) == 0, 1, 2) / TAU)
    return np.ascontiguousarray(np.ascontiguousarray(terms).view(float).T)


class Likelihood:
    """Evaluates many parameter vectors at once, one a row.

    With `uncertain_motor`, σ_m is the last parameter even if high-contrast trials give it.
    """

    def __init__(self, model: Model, sitting: Sitting, uncertain_motor: bool = False) -> None:
        rows = np.flatnonzero(sitting.fitted(model.detects))
        self.evaluation = Evaluation(model, sitting, rows, uncertain_motor)
        self.model, self.map, stimuli = model, self.evaluation.map, self.evaluation.stimuli
        seen = sitting.seen[rows]
        order = np.lexsort([stimuli.of_row, ~seen])
        self.rows, self.stimulus_of_trial = rows[order], stimuli.of_row[order]
        """Each trial's place in the sitting and its stimulus, in the order of `by_trial`."""
        self.n, self.estimates = len(rows), int(seen.sum())
        self._per_radian = 360 / sitting.design.period
        self.pointwise = stimuli.pointwise and not model.detects
        self._said_dots = sitting.detected[self.rows[self.estimates :]] == 1
        self._bases: list[Array] = []
        least = np.radians(self._per_radian * (sitting.sigma_m or 1))
        each = max(self.n, 0 if self.pointwise else len(stimuli) * moments_needed(least))
        self.rows_at_once = int(np.clip(_MOST_ELEMENTS // each, 1, _MOST_ROWS))
        """As many settings as `by_trial` can take within modest memory."""

    @property
    def parameters(self) -> dict[str, Parameter]:
        return dict(zip(self.map.names, self.map.parameters, strict=True))

    @property
    def informed(self) -> Array:
        return self.map.informed

    def _from_moments(self, moments: Array) -> Array:
        """The density of each estimate, then the probability of each answer that has none."""
        stimuli, pairs = self.evaluation.stimuli, moments.view(float)
        if not self._bases or len(self._bases[0]) < pairs.shape[2]:
            sitting = stimuli.sitting
            estimate = sitting.estimate[self.rows[: self.estimates]] * (TAU / sitting.design.period)
            ends = self.stimulus_of_trial[: self.estimates].searchsorted(
                np.arange(len(stimuli) + 1)
            )
            self._bases = [
                _density_basis(estimate[start:stop], moments.shape[2]) * self._per_radian
                for start, stop in pairwise(ends)
            ]
        terms = [pairs[:, i] @ basis[: pairs.shape[2]] for i, basis in enumerate(self._bases)]
        if self.estimates < self.n:
            p_seen = pairs[:, self.stimulus_of_trial[self.estimates :], 0]
            terms.append(np.where(self._said_dots, p_seen, 1 - p_seen))
        return np.concatenate(terms, axis=1)

    def _densities(self, vectors: Array, refinement: int) -> Array:
        evaluation, trials = self.evaluation, self.map.trials
        if self.model.gives_density:
            return evaluation.given_density(vectors, trials) * self._per_radian
        values, sigma_m = evaluation.split(vectors)
        rungs = evaluation.rungs(sigma_m)
        if len(rungs) > 1 and np.ptp(rungs):
            densities = np.empty((len(vectors), self.n))
            for rung in np.unique(rungs):
                densities[rungs == rung] = self._densities(vectors[rungs == rung], refinement)
            return densities
        percept = self.model.function(trials, **values)
        resolution = evaluation.resolution(float(rungs[0]), refinement)
        if self.pointwise:
            return pointwise.density(percept, sigma_m, resolution) * self._per_radian
        return self._from_moments(evaluation.moments(percept, sigma_m, resolution))

    def by_trial(self, vectors: Array, refinement: int = 1) -> Array:
        """Each trial's log-likelihood, as (setting, trial)."""
        return np.log(np.maximum(self._densities(vectors, refinement), FLOOR))

    def __call__(self, vectors: Array, refinement: int = 1) -> Array:
        parts = np.array_split(vectors, -(-len(vectors) // self.rows_at_once))
        return np.concatenate([self.by_trial(part, refinement).sum(axis=1) for part in parts])

    def converged(self, vector: Array) -> tuple[float, int]:
        """The log-likelihood once doubling the nodes twice has not moved it.

        Also returns the refinement at which it had settled.
        """
        values = [self(vector[None])[0]]
        # A long sitting sums the same relative error over more trials.
        settled = _SETTLED * max(1, self.n / 2000)
        for refinement in _REFINEMENTS:
            values.append(self(vector[None], refinement)[0])
            if len(values) > 2 and np.ptp(values[-3:]) < settled:
                break
            if self.pointwise and len(values) > 2 and 50 * refinement * self.n > _MOST_WORK:
                return float(values[-1]), refinement
        return float(values[-1]), refinement // 4


def log_likelihood(model: Model, parameters: Mapping[str, float], sitting: Sitting) -> float:
    """The natural log of the density per radian, summed over the model's trials."""
    likelihood = Likelihood(model, sitting)
    return likelihood.converged(likelihood.map.vector(parameters))[0]
