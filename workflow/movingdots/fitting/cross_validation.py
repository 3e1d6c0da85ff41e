"""How well a model predicts trials that it was not fitted to."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from movingdots.circular import TAU, Array
from movingdots.data.sitting import Sitting
from movingdots.fitting.maximum import maximum_near
from movingdots.fitting.objective import Objective
from movingdots.fitting.result import Fit
from movingdots.likelihood.likelihood import Likelihood
from movingdots.models.definition import Model

_REFINEMENT = 8


class HeldOut(NamedTuple):
    n: int
    heldout_loglik: float
    """NaN if the model was not fitted."""


def _trained(model: Model, training: Sitting, seeds: list[Array], effort: int) -> Array:
    """The maximum for the training trials, which lies by one of the whole sitting's maxima."""
    if not len(seeds[0]):  # the config has fixed every parameter
        return seeds[0]
    objective = Objective(Likelihood(model, training))
    own = objective.likelihood.map
    vector = maximum_near(objective, training, seeds, effort)
    # What only the held-out trials could inform must not come from them.
    return np.where(own.informed, vector, own.typical)


def cross_validate(
    model: Model, sitting: Sitting, fit: Fit, folds: int, effort: int = 1
) -> HeldOut:
    """Scored trial i is in fold i mod `folds`, and is scored under the fit to the other folds."""
    if fit.skipped:
        return HeldOut(fit.n, np.nan)
    likelihood = Likelihood(model, sitting)
    rows = likelihood.rows
    seeds = [likelihood.map.vector(each) for each in [fit.parameters, *fit.other_maxima]]
    fold = rows.argsort().argsort() % folds
    guessing = np.where(sitting.seen[rows], 360 / sitting.design.period / TAU, 1)
    guessing = guessing / (2 if model.detects else 1)  # who guesses says DOTS half the time
    total = 0.0
    for held in (fold == each for each in np.unique(fold)):
        scored = sitting.scored.copy()
        scored[rows[held]] = False
        vector = _trained(model, replace(sitting, scored=scored), seeds, effort)
        density = np.exp(likelihood.by_trial(vector[None], _REFINEMENT)[0, held])
        # Or one lapse that the training trials lacked would cost 23.
        epsilon = 1 / (1 + np.count_nonzero(~held))
        total += np.log((1 - epsilon) * density + epsilon * guessing[held]).sum()
    return HeldOut(fit.n, float(total))
