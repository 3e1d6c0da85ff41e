"""A fitted prior as a curve, to be drawn."""

from collections.abc import Mapping

import numpy as np

from movingdots.circular import TAU, Array, von_mises, wrap
from movingdots.data.sitting import Sitting
from movingdots.likelihood.batches import distinct
from movingdots.likelihood.evaluation import Evaluation
from movingdots.likelihood.learning import learned_density
from movingdots.models.definition import Model
from movingdots.models.priors import Learned, TwoModes

_POINTS, _SAMPLED_TRIALS = 720, 48


def prior_density(
    model: Model, parameters: Mapping[str, float], sitting: Sitting, rows: Array | None = None
) -> tuple[Array, Array]:
    """Angles from the reference over one period, ends included, and the prior per degree there.

    The prior is (row, angle), since it may differ by level or over time. By default the rows are
    evenly spaced fitted trials, whose mean is the sitting's typical prior.
    """
    assert model.prior, f"{model.name} has no prior"
    if rows is None:
        fitted = np.flatnonzero(sitting.fitted(model.detects))
        rows = fitted[np.linspace(0, len(fitted) - 1, _SAMPLED_TRIALS).round().astype(int)]
    evaluation, period = Evaluation(model, sitting, rows, fold=False), sitting.design.period
    trials = evaluation.map.trials
    prior = model.prior(evaluation.map.values(evaluation.map.vector(parameters)[None]), trials)
    theta = np.arange(_POINTS) * (TAU / _POINTS) - np.pi
    origin = (trials.reference * model.on_screen)[None]
    observers, [index] = distinct(*prior.fields, origin)
    curves = np.empty((len(trials), _POINTS))
    for number, (*own, reference) in enumerate(observers[..., 0].T):
        here = index == number
        if isinstance(prior, Learned):
            curves[here] = learned_density(theta, trials, slice(None), *own)[here]
        elif isinstance(prior, TwoModes):
            *modes, pi, sigma = own
            curves[here] = [1 - pi, pi] @ von_mises(theta - np.array(modes)[:, None], sigma)
        else:
            named = dict(zip(prior.values, np.array(own)[:, None, None], strict=True))
            curves[here] = prior.shape(wrap(theta + reference), **named)
    curves = curves[evaluation.stimuli.of_row]
    curves /= period * curves.mean(axis=1, keepdims=True)
    return np.linspace(-period / 2, period / 2, _POINTS + 1), np.hstack([curves, curves[:, :1]])
