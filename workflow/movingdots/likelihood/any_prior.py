"""The posterior on a grid of angles, for a prior that has no closed form."""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache

import numpy as np

from movingdots.circular import TAU, Array, concentration, harmonics, unit

# Gauss–Legendre panels end on the axes and the diagonals, where a prior may have a kink.
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_NODES, _WEIGHTS = (_NODES + 1) / 2, _WEIGHTS / 2
# Takes a panel's values to the coefficients of u, u², … in their integral from its start.
_POWERS = np.arange(1, len(_NODES) + 1)
_INTEGRAL = np.linalg.inv(_NODES[:, None] ** (_POWERS - 1)).T / _POWERS
_NODE_POWERS = _NODES ** _POWERS[:, None]
# A step of Newton's this small leaves an error of about its square.
_MOST_STEPS, _SETTLED = 30, 1e-4
# Within this reach, in radians, the expected loss has one minimum.
_NARROW = 0.5
_LOG_ROUNDING = -36
_OFFSETS = np.linspace(-np.pi, np.pi, 48, endpoint=False)


@lru_cache(64)
def _panels(count: int) -> tuple[Array, Array]:
    theta = (np.arange(count)[:, None] + _NODES).ravel() * (TAU / count) - np.pi
    return theta, np.tile(_WEIGHTS, count) * (TAU / count)


class GriddedPrior:
    """Each observer's prior, normalised, at the angles `theta`."""

    def __init__(self, shape: Callable[[Array], Array], observers: int, panels: int) -> None:
        self.theta, weights = _panels(panels)
        heights = np.broadcast_to(shape(self.theta), (observers, len(self.theta))) + 1e-300
        self._density = heights / (heights @ weights)[:, None]
        self.mass, self._panels = self._density * weights, panels

    @cached_property
    def _integrals(self) -> tuple[Array, Array]:
        """The mass before each panel, and the coefficients of the mass within it."""
        by_panel = self._density.reshape(len(self.mass), self._panels, -1) * (TAU / self._panels)
        totals = by_panel @ _WEIGHTS
        return totals.cumsum(axis=1) - totals, by_panel @ _INTEGRAL

    def cumulative(self, angles: Array) -> Array:
        """From −π, as (observer, angle)."""
        before, within = self._integrals
        panel, along = np.divmod((angles + np.pi) * (self._panels / TAU), 1)
        panel = panel.astype(int) % self._panels
        powers = along[:, None] ** _POWERS
        return before[:, panel] + np.einsum("oap,ap->oa", within[:, panel], powers)

    def cumulative_on_grid(self) -> Array:
        before, within = self._integrals
        return (before[..., None] + within @ _NODE_POWERS).reshape(self.mass.shape)


def posterior_on_grid(log_mass: Array, code: Array, sigma_sens: Array, x: Array) -> Array:
    """As (observer, measurement, angle), with a peak of 1. `code` and `x` are unit vectors.

    It is formed from logs, because a product of narrow densities underflows.
    """
    code, kappa = np.broadcast_to(code, log_mass.shape), concentration(sigma_sens)
    terms = np.stack([kappa * code.real, kappa * code.imag, log_mass], axis=1)
    exponent = np.stack([x.real, x.imag, np.ones(x.shape)], axis=2) @ terms
    exponent -= exponent.max(axis=2, keepdims=True)
    # Most of a narrow posterior is lost in rounding, and is spared its exponential.
    return np.exp(exponent, out=np.zeros(exponent.shape), where=exponent > _LOG_ROUNDING)


@cache
def _loss_coefficients(power: int) -> Array:
    """Of cos jt in (1 − cos t) to this power, from j = 0."""
    t = np.arange(4 * power) * (TAU / (4 * power))
    spectrum = np.fft.rfft((1 - np.cos(t)) ** power).real[: power + 1] / len(t)
    return spectrum * np.where(np.arange(power + 1), 2, 1)


def least_loss(posterior: Array, theta: Array, power: int) -> Array:
    """The unit vector that minimises the expected cosine loss, which a few moments give."""
    waves = np.ascontiguousarray(harmonics(unit(theta), power + 1).T)
    moments = (posterior @ waves.view(float)).view(complex).reshape(-1, power + 1).T + 1e-150
    best = moments[1] / np.abs(moments[1])
    if power == 1:
        return best.reshape(posterior.shape[:-1])
    terms = _loss_coefficients(power)[:, None] * moments.conj() * (1 / moments[0].real)
    terms *= harmonics(best, power + 1)  # angles are now from the mean
    # The minimum is no further from the mean than the angle whose loss is the mean's.
    reach = np.arccos(1 - np.abs(terms.real.sum(axis=0)).clip(1e-16) ** (1 / power))
    start = np.zeros(len(best))
    if (wide := reach > _NARROW).any():
        losses = (terms[:, wide].T @ harmonics(unit(_OFFSETS), power + 1)).real
        start[wide], reach[wide] = _OFFSETS[losses.argmin(axis=1)], _OFFSETS[1] - _OFFSETS[0]
    return (best * unit(_minimum(terms, start, reach))).reshape(posterior.shape[:-1])


def _minimum(terms: Array, start: Array, reach: Array) -> Array:
    """Of each column's Fourier series, by Newton's method, or bisection where that strays."""
    j, found, going = np.arange(len(terms)), start.copy(), np.arange(len(start))
    angle, low, high = start, start - reach, start + reach
    for _ in range(_MOST_STEPS):
        turned = terms * harmonics(unit(angle), len(j))
        slope, bend = -j @ turned.imag, -(j * j) @ turned.real
        low, high = np.where(slope < 0, angle, low), np.where(slope < 0, high, angle)
        step = -slope / np.maximum(bend, 1e-30)
        inside = (low <= angle + step) & (angle + step <= high)
        found[going] = angle = np.where(inside, angle + step, (low + high) / 2)
        left = np.flatnonzero((np.abs(step) > _SETTLED) & (high - low > _SETTLED))
        if not len(left):
            break
        terms, going, angle, low, high = (a[..., left] for a in (terms, going, angle, low, high))
    return found
