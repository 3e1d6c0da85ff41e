"""The maximum-likelihood fit of (1 − α)·V(μ, σ) + α/2π, which gives bias, SD and σ_m."""

from typing import NamedTuple

import nlopt
import numpy as np

from movingdots.circular import TAU, Array, concentration, decay, wrap
from movingdots.likelihood import bessel

_STARTS = 3
_CENTRES = 12
_WIDTHS = 8
_LAPSE_RATES = np.array([0.01, 0.15, 0.4, 0.7])
# A log-likelihood of −∞ would stop the optimiser, so a lapse is never impossible.
_MIN_LAPSE = 1e-9


class LapseMixture(NamedTuple):
    """Angles are in degrees."""

    mean: float
    sd: float
    lapse: float


def _bell(offset: Array, log_sigma: Array) -> Array:
    kappa = concentration(np.exp(log_sigma))
    return decay(kappa * np.cos(offset) - bessel.log_i0(kappa)) / TAU


def fit_lapse_mixture(
    errors: Array,
    weights: Array | None = None,
    sd_bounds: tuple[float, float] = (1, 180),
    centred: bool = False,
) -> LapseMixture:
    """Fits errors in degrees, with μ held at 0 if `centred`.

    With `weights`, the errors are a grid and the weights a predicted density.
    """
    angles = np.radians(errors)
    share = np.ones(len(angles)) if weights is None else weights
    share = share / share.sum()
    low, high = np.log(np.radians(sd_bounds))

    # Any cluster of responses may hold a maximum, so centres are tried at quantiles.
    order = np.argsort(angles)
    quantiles = np.searchsorted(np.cumsum(share[order]), (np.arange(_CENTRES) + 0.5) / _CENTRES)
    quantiles = quantiles if weights is None else quantiles[1::3]  # a density has no clusters
    centres = np.zeros(1) if centred else np.unique(angles[order][quantiles])
    widths = np.linspace(low, high, _WIDTHS)
    bells = _bell(angles - centres[:, None], widths[:, None, None])[..., None, :]
    lapses = _LAPSE_RATES[:, None]
    screen = (np.log((1 - lapses) * bells + lapses / TAU) @ share).reshape(_WIDTHS, -1)
    best_widths = np.argsort(-screen.max(axis=1))[: _STARTS if weights is None else 2]
    centre, lapse = np.divmod(screen[best_widths].argmax(axis=1), len(_LAPSE_RATES))
    starts = np.column_stack([centres[centre], widths[best_widths], _LAPSE_RATES[lapse]])

    def mean_log_likelihood(point: Array, gradient: Array) -> float:
        mean, log_sigma, alpha = point
        offset, bell = angles - mean, _bell(angles - mean, log_sigma)
        density = (1 - alpha) * bell + alpha / TAU
        if gradient.size:
            kappa = concentration(np.exp(log_sigma))
            resultant = kappa * np.exp(bessel.log_i1_over_r(kappa) - bessel.log_i0(kappa))
            pull = share * (1 - alpha) * bell / density * kappa
            gradient[0] = pull @ np.sin(offset)
            gradient[1] = -2 * pull @ (np.cos(offset) - resultant)
            gradient[2] = share @ ((1 / TAU - bell) / density)
        return float(share @ np.log(density))

    optimiser = nlopt.opt(nlopt.LD_SLSQP, 3)
    reach = 0 if centred else 2 * TAU
    optimiser.set_lower_bounds([-reach, low, _MIN_LAPSE])
    optimiser.set_upper_bounds([reach, high, 1 - _MIN_LAPSE])
    optimiser.set_max_objective(mean_log_likelihood)
    optimiser.set_ftol_abs(1e-10)
    optimiser.set_maxeval(200)
    optimiser.set_exceptions_enabled(False)
    peaks = [(optimiser.optimize(start), optimiser.last_optimum_value()) for start in starts]
    mean, log_sigma, alpha = max(peaks, key=lambda peak: peak[1])[0]
    return LapseMixture(
        float(np.degrees(wrap(mean))), float(np.degrees(np.exp(log_sigma))), round(float(alpha), 8)
    )


def motor_noise(errors: Array) -> float:
    """σ_m, from the errors on seen high-contrast trials; both in degrees."""
    return fit_lapse_mixture(errors, centred=True).sd
