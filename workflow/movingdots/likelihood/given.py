"""Models that give a density themselves: their whole curve, and whether it is a density."""

import math

import numpy as np

from movingdots.circular import TAU, Array, wrap
from movingdots.data.sitting import Sitting
from movingdots.errors import InputError
from movingdots.likelihood.evaluation import Evaluation
from movingdots.likelihood.likelihood import Likelihood
from movingdots.models.definition import Model

_TOLERANCE = 1e-3
_TRIALS_CHECKED, _SETTINGS_CHECKED = 300, 16


def points_needed(evaluation: Evaluation) -> int:
    """Enough around the circle for the narrowest width that the bounds allow."""
    widths = [p.bounds[0] for p in evaluation.map.parameters if p.kind == "width"]
    return 720 * math.ceil(1 / min([1, *widths]))


def curves(evaluation: Evaluation, vector: Array, centre: Array, points: int) -> Array:
    """The density of each row's estimate at even offsets from `centre`, as (row, offset).

    The function is called for one offset at a time, so it sees the shapes that it sees in a fit.
    """
    trials = evaluation.map.trials
    evaluation.given_density(vector[None], trials)  # which leaves in `trials` all that it reads
    offsets = np.arange(points) * (TAU / points) - np.pi
    supposed = (trials.supposing(wrap(centre + offset)) for offset in offsets)
    return np.array([evaluation.given_density(vector[None], each)[0] for each in supposed]).T


def check_totals(evaluation: Evaluation, vectors: Array) -> None:
    """Refuses a density that does not integrate to 1 at one of these settings."""
    trials = evaluation.map.trials
    evaluation.given_density(vectors, trials)
    # A narrow peak or a step needs a fine grid, so only the finest can convict.
    for points in (90, points_needed(evaluation), 28_800):
        offsets = (np.arange(points) + 0.382) * (TAU / points) - np.pi
        supposed = (trials.supposing(np.full(len(trials), offset)) for offset in offsets)
        totals = sum(evaluation.given_density(vectors, each) for each in supposed) * (TAU / points)
        errors = np.abs(np.asarray(totals) - 1)
        if errors.max() < _TOLERANCE:
            return
        setting, row = np.unravel_index(errors.argmax(), errors.shape)
        vector = vectors[setting]
        vectors = vectors[errors.max(axis=1) >= _TOLERANCE] if points == 90 else vector[None]
    raise InputError(
        f"The model {evaluation.model.name} does not integrate to 1: its density sums to "
        f"{np.asarray(totals)[setting, row]:.4g} on trial {evaluation.stimuli.of_row[row] + 1} at "
        f"{evaluation.setting(vector)}. Return a density per radian on the full circle, "
        "where guessing is 1/(2π)."
    )


def check_density(model: Model, sitting: Sitting) -> None:
    """Tries a user's model at its typical values, at its bounds and between them."""
    if not model.source and not model.gives_density:
        return
    rows = np.flatnonzero(sitting.fitted())[:_TRIALS_CHECKED]
    if not len(rows):
        return
    likelihood = Likelihood(model, sitting.first(int(rows[-1]) + 1))
    low, high = likelihood.map.bounds
    shares = np.random.default_rng(0).uniform(-0.3, 1.3, (_SETTINGS_CHECKED, len(low))).clip(0, 1)
    vectors = np.vstack([likelihood.map.typical, low, high, low + (high - low) * shares])
    if model.gives_density:
        check_totals(likelihood.evaluation, vectors)
    else:
        likelihood(vectors)
