"""An asymmetric observer in the settings at which the prior exactly cancels one measurement.

Around that measurement the percept sweeps half the circle, which suits some scattered
responses. Their maximum then lies on a ridge too sharp to climb in the written parameters.
"""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from movingdots.circular import Array, concentration, unit
from movingdots.fitting.forms import Form, form
from movingdots.fitting.rounds import RUGGED
from movingdots.fitting.transform import MAX_LOG_ODDS
from movingdots.likelihood.posterior import Observer
from movingdots.models.definition import Model, Values
from movingdots.models.parameters import number

# The squared sine of this share of a right angle is the negative mode's weight in the posterior
# mean at that measurement.
_BALANCE = replace(number(0.0001, 0.9999), typical=0.44, logarithmic=False, name="balance")
_WIDTHS = np.radians([1, 180])


def _cancelling(p: Values) -> Values:
    """With the σ_sens and π that make the prior's pull equal and opposite to a measurement."""
    weight, modes = np.sin(p["balance"] * np.pi / 2) ** 2, (p["theta_p"], p["theta_n"])
    pull: Array = (1 - weight) * unit(modes[0]) + weight * unit(modes[1]) + 1e-12
    sigma_sens = ((concentration(p["sigma_exp"]) * np.abs(pull)) ** -0.5).clip(*_WIDTHS)
    even = Observer(*modes, np.full_like(weight, 0.5), p["sigma_exp"], sigma_sens)
    _, ratio = even.pulls(-pull / np.abs(pull))
    log_odds = np.log(weight / (1 - weight) / ratio).clip(-MAX_LOG_ODDS, MAX_LOG_ODDS)
    return {**p, "sigma_sens": sigma_sens, "pi": expit(log_odds)}


def cancellation_forms(model: Model) -> list[Form]:
    return [form(model, _cancelling, {"sigma_sens", "pi"}, _BALANCE, rounds=RUGGED[:3])]
