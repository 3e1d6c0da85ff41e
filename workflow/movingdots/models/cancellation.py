"""BAYES_pi in the settings at which the prior exactly cancels one measurement.

Around that measurement the percept sweeps half the circle, which suits some scattered
responses. Their maximum then lies on a ridge too sharp to climb in the written parameters.
"""

from dataclasses import replace

import numpy as np

from movingdots.circular import Array, concentration, unit
from movingdots.models.definition import (
    MAX_LOG_ODDS,
    WIDTH_BOUNDS,
    Model,
    Values,
    angle,
    from_log_odds,
)
from movingdots.models.observer import Observer

# Its squared sine is the negative mode's weight in the posterior mean at that measurement.
_BALANCE = angle("balance", "x", (0.01, 89.99), 40)
_WIDTHS = np.radians(WIDTH_BOUNDS)


def _cancelling(p: Values) -> Values:
    """With the σ_sens and π that make the prior's pull equal and opposite to a measurement."""
    weight, modes = np.sin(p["balance"]) ** 2, (p["theta_p"], p["theta_n"])
    pull: Array = (1 - weight) * unit(modes[0]) + weight * unit(modes[1]) + 1e-12
    sigma_sens = ((concentration(p["sigma_exp"]) * np.abs(pull)) ** -0.5).clip(*_WIDTHS)
    even = Observer(*modes, np.full_like(weight, 0.5), p["sigma_exp"], sigma_sens)
    _, ratio = even.pulls(-pull / np.abs(pull))
    log_odds = np.log(weight / (1 - weight) / ratio).clip(-MAX_LOG_ODDS, MAX_LOG_ODDS)
    return {**p, "sigma_sens": sigma_sens, "pi": from_log_odds(log_odds)}


def with_cancellation(model: Model) -> Model:
    ridge = model.form(_cancelling, {"sigma_sens", "pi"}, _BALANCE, everywhere=True)
    return replace(model, if_scattered=(ridge,))
