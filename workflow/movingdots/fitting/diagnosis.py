"""Which of a fit's values should not be read as a measurement."""

from typing import NamedTuple

import numpy as np

from movingdots.circular import Array
from movingdots.fitting.objective import Objective
from movingdots.likelihood.likelihood import Likelihood
from movingdots.likelihood.resolution import ROUGH

_SWEEP = np.linspace(0, 1, 13)
# Half of χ² at 95%, for one parameter and for a prior's place and width together.
_ONE_PARAMETER, _A_PRIOR = 1.92, 3.0
# A value that gains less than this over a bound of its own might as well be on it.
_NO_GAIN = 0.05


class Diagnosis(NamedTuple):
    on_bound: list[str]
    collapsed: list[str]
    """Angles and widths of the prior that fit no better than a bound: modes that have merged,
    or that have shrunk to points."""
    uninformed: list[str]
    """Those for which any value fits as well, and all of a prior that a flat one equals."""


def _is_flawless(likelihood: Likelihood) -> bool:
    """Whether most errors are finer than any width allows. A prior then only mops up the noise
    that the model must have and the person has not."""
    least = min((p.bounds[0] for p in likelihood.map.parameters if p.kind == "width"), default=0)
    sitting, rows = likelihood.evaluation.stimuli.sitting, likelihood.rows
    seen = sitting.seen[rows]
    answered = rows[seen]  # nested, these indices take mypy minutes
    errors = np.abs(sitting.error[answered])
    return bool(np.count_nonzero(errors < min(least, 1)) > 0.75 * np.count_nonzero(errors >= 0))


def diagnose(objective: Objective, vector: Array) -> Diagnosis:
    own = objective.likelihood.map
    parameters, names = own.parameters, np.array(own.names)
    on_bound = (np.abs(vector - own.bounds) < 1e-5 * np.ptp(own.bounds, axis=0)).any(axis=0)
    # Between bounds that are ratios apart, nearness is a ratio too.
    point = objective.transform.point(vector)
    on_bound &= [p.kind != "number" for p in parameters] | (np.abs(point - 0.5) > 0.5 - 1e-4)
    changes = objective.sweeps(point, _SWEEP, ROUGH)
    uninformed = changes.min(axis=1) > -_ONE_PARAMETER
    flat = np.array([p.flat_at is not None for p in parameters]) & own.informed
    to_flat = np.where([p.flat_at == "lowest" for p in parameters], changes[:, 0], changes[:, -1])
    of_prior = np.array([p.of_prior for p in parameters])
    if _is_flawless(objective.likelihood):
        uninformed |= of_prior
    elif flat.any() and to_flat[flat].sum() > -_A_PRIOR:
        # A weight of 0 is a measurement. The place and width of a prior that is not there are not.
        uninformed |= of_prior & [bool(p.unit) or p.flat_at is None for p in parameters]
    shape = of_prior & [bool(p.unit) for p in parameters]
    collapsed = shape & (changes[:, [0, -1]].max(axis=1) > -_NO_GAIN) & ~on_bound & ~uninformed
    return Diagnosis(
        *(names[each & own.informed].tolist() for each in (on_bound, collapsed, uninformed))
    )
