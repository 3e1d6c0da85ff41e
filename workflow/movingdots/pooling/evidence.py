"""What one sitting says of the pooled parameters: its model's trials and its high-contrast ones."""

from dataclasses import replace

import numpy as np
from scipy import interpolate

from movingdots.circular import TAU, Array, von_mises
from movingdots.data.sitting import Sitting
from movingdots.fitting.result import Fit
from movingdots.likelihood.likelihood import Likelihood
from movingdots.likelihood.resolution import ROUGH
from movingdots.models.definition import Model
from movingdots.models.parameters import NARROWEST, SIGMA_M
from movingdots.pooling.scale import LatentScale
from movingdots.pooling.surrogate import shares

LAPSES = ((np.arange(12) + 0.5) / 12) ** 4
"""The high-contrast lapse rates that are averaged over: even quantiles of Beta(¼, 1)."""
_MOTOR_GRID = 48


def plain_values(fit: Fit) -> dict[str, float]:
    return {SIGMA_M.name: fit.sigma_m} | fit.parameters


def pooled_likelihood(model: Model, sitting: Sitting, motor_measured: bool) -> Likelihood:
    """If anyone's motor noise was measured, it is a parameter of everyone's."""
    if motor_measured and sitting.sigma_m is None:
        sitting = replace(sitting, sigma_m=SIGMA_M.typical)
    return Likelihood(model, sitting, uncertain_motor=True)


def _motor_curve(errors: Array, period: float) -> interpolate.CubicSpline:
    """The log-likelihood of high-contrast errors, against the log of σ_m."""
    grid, radian = np.geomspace(NARROWEST, period, _MOTOR_GRID), TAU / period
    # Rounding to 0.1° bounds the work, however many trials there are.
    values, counts = np.unique(np.round(np.abs(errors), 1), return_counts=True)
    bells = von_mises(values * radian, grid[:, None] * radian)
    by_lapse = [np.log((1 - lapse) * bells + lapse / TAU) @ counts for lapse in LAPSES]
    return interpolate.CubicSpline(np.log(grid), shares(np.array(by_lapse))[0])


class Evidence:
    def __init__(
        self, model: Model, sitting: Sitting, plain: Fit, scale: LatentScale, motor_measured: bool
    ) -> None:
        self._likelihood, self._scale = pooled_likelihood(model, sitting, motor_measured), scale
        own, errors = self._likelihood.map, sitting.high_contrast_errors
        self.informed = own.informed
        """False for each parameter that the likelihood does not depend on."""
        fitted = scale.vector(plain_values(plain))
        self.start = scale.latent(np.where(np.isnan(fitted), own.typical, fitted))
        """The plain fit, which tells the sampler where to look first."""
        self._motor = None
        if sitting.sigma_m is not None and SIGMA_M.name in scale.names:
            self._motor = _motor_curve(errors, sitting.design.period)

    def log_likelihood(self, latent: Array) -> Array:
        """Of (setting, parameter)."""
        settings = self._scale.settings(latent)
        # Settings with like motor noise, which comes last, share their nodes.
        order, total = np.argsort(settings[:, -1]), np.empty(len(settings))
        total[order] = self._likelihood(settings[order], ROUGH)
        if self._motor:
            total += self._motor(np.log(settings[:, self._scale.names.index(SIGMA_M.name)]))
        return total
