"""A sitting answered anew by a model, on its own trials."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from movingdots.circular import TAU, concentration, wrap
from movingdots.data.sitting import Sitting
from movingdots.fitting.lapse_mixture import motor_noise
from movingdots.likelihood.predict import at_quantiles
from movingdots.models.definition import Model
from movingdots.models.parameters import SIGMA_M

_MOST_PASSES, _SETTLED_DEGREES = 40, 0.01


def simulate(
    model: Model, parameters: Mapping[str, float], sitting: Sitting, rng: np.random.Generator
) -> Sitting:
    """Redraws the trials that the model is fitted to, and the high-contrast ones.

    A `sigma_m` among the parameters is the true motor noise. Where there are high-contrast
    trials, it is then estimated from them, as for a real person.
    """
    period, fitted = sitting.design.period, sitting.fitted(model.detects)
    sigma_m = sitting.sigma_m and parameters.get(SIGMA_M.name, sitting.sigma_m)
    drawn, quantiles = replace(sitting, sigma_m=sigma_m), rng.random((1, fitted.sum()))
    # Dealt in order of direction, so that the order of the trials matters only through the model.
    quantiles = quantiles[:, sitting.direction[fitted].argsort(kind="stable").argsort()]
    # An estimate may depend on earlier ones. With the quantiles held, repeated passes settle on
    # the sequence that drawing trial by trial would give.
    for _ in range(_MOST_PASSES if model.gives_density else 1):
        [estimates] = at_quantiles(model, parameters, drawn, quantiles)
        moved = np.abs(wrap(estimates - drawn.estimate, period)) > _SETTLED_DEGREES
        drawn = replace(drawn, estimate=np.where(fitted, estimates, sitting.estimate))
        if not moved.any():
            break
    estimate, high = drawn.estimate, sitting.high_contrast & sitting.seen
    if sigma_m and high.any():
        errors = rng.vonmises(0, concentration(sigma_m * TAU / period), high.sum()) * period / TAU
        estimate[high] = wrap(sitting.direction[high] + errors, period)
        sigma_m = motor_noise(errors, period)
    detected = np.where(fitted, ~np.isnan(estimate), sitting.detected)
    return replace(drawn, estimate=estimate, detected=detected, sigma_m=sigma_m, simulated=True)
