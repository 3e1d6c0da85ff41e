"""The exact log-likelihood of one person's responses under a model."""

from collections.abc import Mapping

import numpy as np

from movingdots.circular import TAU, Array, harmonics, unit, von_mises_moments
from movingdots.data.sitting import Sitting
from movingdots.models.definition import Model
from movingdots.models.layout import Layout

FLOOR = 1e-10
_REFINEMENTS = [2**power for power in range(1, 10)]
_SETTLED = 2e-4


def density_basis(estimate: Array, motor: Array) -> Array:
    """Takes percept moments, viewed as real pairs, to the density of each estimate."""
    weights = motor * np.where(np.arange(len(motor)) == 0, 1, 2) / TAU
    terms = harmonics(unit(estimate), len(motor)).T * weights
    return np.ascontiguousarray(np.ascontiguousarray(terms).view(float).T)


class Likelihood:
    """Evaluates many parameter vectors at once, one a row."""

    def __init__(self, model: Model, responses: Sitting) -> None:
        used = responses.fitted(model.detects)
        direction = responses.direction[used]
        flip = model.flips(direction)
        estimate = np.radians(flip * np.where(responses.seen, responses.estimate, np.nan)[used])
        stimuli, stimulus = np.unique(flip * direction, return_inverse=True)
        seen = ~np.isnan(estimate)
        self.n = len(estimate)
        self.layout = Layout(model, responses.design, stimuli, responses.sigma_m)
        self._bases = [
            density_basis(estimate[seen & (stimulus == index)], self.layout.task.motor)
            for index in range(len(stimuli))
        ]
        self._unseen = stimulus[~seen]
        self.stimulus_of_trial = np.append(np.sort(stimulus[seen]), self._unseen)

    def by_trial(self, vectors: Array, refinement: int = 1, sigma_m: Array | None = None) -> Array:
        """Each trial's log-likelihood, as (setting, trial) in `stimulus_of_trial` order.

        `sigma_m` gives each setting its own motor noise, no less than the responses'.
        """
        moments = self.layout.percept(vectors, refinement)
        if sigma_m is not None:
            own = von_mises_moments(np.radians(sigma_m)[:, None, None], moments.shape[2])
            moments *= own / self.layout.task.motor[: moments.shape[2]]
        pairs = moments.view(float)
        terms = [
            pairs[:, index] @ basis[: pairs.shape[2]] for index, basis in enumerate(self._bases)
        ]
        terms.append(1 - pairs[:, self._unseen, 0])
        return np.log(np.maximum(np.concatenate(terms, axis=1), FLOOR))

    def __call__(self, vectors: Array, refinement: int = 1) -> Array:
        return self.by_trial(vectors, refinement).sum(axis=1)

    def converged(self, vector: Array) -> tuple[float, int]:
        """The log-likelihood once doubling the nodes twice has not moved it.

        Also returns the refinement at which it had settled.
        """
        values = [self(vector[None])[0]]
        for refinement in _REFINEMENTS:
            values.append(self(vector[None], refinement)[0])
            if len(values) > 2 and np.ptp(values[-3:]) < _SETTLED:
                break
        return float(values[-1]), refinement // 4


def log_likelihood(model: Model, parameters: Mapping[str, float], responses: Sitting) -> float:
    """The natural log of the density per radian, summed over the model's trials."""
    likelihood = Likelihood(model, responses)
    return likelihood.converged(likelihood.layout.vector(parameters))[0]
