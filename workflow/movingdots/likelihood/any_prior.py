"""The posterior on a grid of angles, for a prior that has no closed form."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from movingdots.circular import TAU, Array, concentration, decay, harmonics, unit

# Gauss–Legendre panels end on the axes and the diagonals, where a prior may have a kink.
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_NODES, _WEIGHTS = (_NODES + 1) / 2, _WEIGHTS / 2
# Takes a panel's values to the coefficients of u, u², … in their integral from its start.
_POWERS = np.arange(1, len(_NODES) + 1)
_INTEGRAL = np.linalg.inv(_NODES[:, None] ** (_POWERS - 1)).T / _POWERS
_NEWTON_STEPS = 4
# Below this spread, in radians, the expected loss has one minimum, close to the mean.
_NARROW = 0.1
_OFFSETS = np.linspace(-2, 2, 16)


@lru_cache(64)
def _panels(count: int) -> tuple[Array, Array]:
    theta = (np.arange(count)[:, None] + _NODES).ravel() * (TAU / count) - np.pi
    return theta, np.tile(_WEIGHTS, count) * (TAU / count)


class GriddedPrior:
    """Each observer's prior, normalised, at the angles `theta`."""

    def __init__(self, shape: Callable[[Array], Array], observers: int, panels: int) -> None:
        self.theta, weights = _panels(panels)
        heights = np.broadcast_to(shape(self.theta), (observers, len(self.theta))) + 1e-300
        self.density = heights / (heights @ weights)[:, None]
        self.mass = self.density * weights
        by_panel = self.density.reshape(observers, panels, -1) * (TAU / panels)
        totals = by_panel @ _WEIGHTS
        self._before, self._within = totals.cumsum(axis=1) - totals, by_panel @ _INTEGRAL

    def cumulative(self, angles: Array) -> Array:
        """From −π, as (observer, angle)."""
        panel, along = np.divmod((angles + np.pi) * (self._before.shape[1] / TAU), 1)
        panel = panel.astype(int) % self._before.shape[1]
        within = np.einsum("oap,ap->oa", self._within[:, panel], along[:, None] ** _POWERS)
        return self._before[:, panel] + within


def posterior_on_grid(log_mass: Array, code: Array, sigma_sens: Array, x: Array) -> Array:
    """As (observer, measurement, angle). `code` and `x` are unit vectors.

    It is formed from logs, because a product of narrow densities underflows.
    """
    code, kappa = np.broadcast_to(code, log_mass.shape), concentration(sigma_sens)
    terms = np.stack([kappa * code.real, kappa * code.imag, log_mass], axis=1)
    exponent = np.stack([x.real, x.imag, np.ones(x.shape)], axis=2) @ terms
    exponent -= exponent.max(axis=2, keepdims=True)
    posterior = decay(exponent)
    posterior *= 1 / posterior.sum(axis=2, keepdims=True)
    return posterior


@cache
def _loss_coefficients(power: int) -> Array:
    """Of cos jt in (1 − cos t) to this power, from j = 1."""
    t = np.arange(4 * power) * (TAU / (4 * power))
    return np.fft.rfft((1 - np.cos(t)) ** power).real[1 : power + 1]


def least_loss(posterior: Array, theta: Array, power: int) -> Array:
    """The unit vector that minimises the expected cosine loss, which a few moments give."""
    waves = np.ascontiguousarray(harmonics(unit(theta), power + 1)[1:].T)
    moments = np.moveaxis((posterior @ waves.view(float)).view(complex), -1, 0) + 1e-150
    length = np.abs(moments[0])
    best = moments[0] / length
    if power == 1:
        return best
    j = np.arange(1, power + 1)[:, None, None]
    terms = _loss_coefficients(power)[:, None, None] * moments.conj()
    spread = np.minimum(np.sqrt(2 * np.abs(1 - length)) * 1.2, np.pi / 2)
    wide = spread > _NARROW
    tried = best[wide, None] * unit(spread[wide, None] * _OFFSETS)
    losses = (terms[:, wide, None] * harmonics(tried, power + 1)[1:]).real.sum(axis=0)
    best[wide] = tried[np.arange(len(tried)), losses.argmin(axis=1)]
    for _ in range(_NEWTON_STEPS):
        turned = terms * harmonics(best, power + 1)[1:]
        slope, curvature = -(j * turned.imag).sum(axis=0), -(j * j * turned.real).sum(axis=0)
        best *= unit(np.clip(-slope / np.maximum(curvature, 1e-30), -spread / 4, spread / 4))
    return best
