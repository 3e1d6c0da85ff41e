"""Angles and distributions on the circle, in radians.

A distribution is held as its circular moments E[exp(ikθ)], k = 0, 1, …, on the last
axis. Mixtures are then sums, and a convolution is a product.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

Array = NDArray[Any]

TAU = 2 * np.pi
# Moments below this are lost in the rounding error of a density.
NEGLIGIBLE_MOMENT = 1e-14


def wrap(angle: ArrayLike, period: float = TAU) -> Array:
    """The same angle in (−period/2, period/2]."""
    return period / 2 - np.mod(period / 2 - np.asarray(angle), period)


def decay(exponent: Array) -> Array:
    """exp, held above underflow, where the processor takes twenty times as long."""
    held = np.asarray(np.maximum(exponent, -200))
    return np.exp(held, out=held)


def concentration(sigma: Array | float) -> Any:
    """κ = 1/σ², the authors' convention."""
    return 1 / sigma**2


def unit(angle: Array) -> Array:
    """exp(iθ)."""
    return np.exp(1j * angle)


def harmonics(unit_vector: Array, count: int) -> Array:
    """exp(ikθ) from exp(iθ), for k below `count`, on a new first axis."""
    powers = np.empty((max(count, 2), *unit_vector.shape), complex)
    powers[0], powers[1] = 1, unit_vector
    # Doubling the known powers is some twenty times faster than calling exp.
    highest = 1
    while highest < count - 1:
        new = min(highest, count - 1 - highest)
        known = powers[1 : new + 1]
        np.multiply(known, powers[highest], out=powers[highest + 1 : highest + new + 1])
        highest += new
    return powers[:count]


def moments_needed(sigma: float, negligible: float = NEGLIGIBLE_MOMENT) -> int:
    """At least as many moments as V(0, σ) has that are not negligible."""
    return int(math.sqrt(-2 * math.log(negligible)) / sigma) + 10


@lru_cache(256)
def _falls(points: int) -> Array:
    """cos θ − 1 at `points` even steps from 0 to π, both included."""
    return np.cos(np.linspace(0, np.pi, points)) - 1


def _bell(sigma: Array, count: int) -> Array:
    """exp(κ(cos θ − 1)) on a grid that is fine enough for `count` moments."""
    steps = 16 * (1 + max(count + moments_needed(sigma.min()), 2 * count) // 32)
    return decay(concentration(sigma) * _falls(steps + 1))


def von_mises_moments(sigma: Array, count: int) -> Array:
    """The moments of V(0, σ), by the trapezoid rule. `sigma` has a last axis of length 1."""
    spectrum = np.fft.irfft(_bell(sigma, count))[..., :count]
    return spectrum / spectrum[..., :1]


def von_mises_peak(sigma: Array | float) -> Array:
    """V(0; 0, σ)."""
    return 1 / (TAU * special.i0e(concentration(sigma)))


def von_mises(angle: Array | float, sigma: Array | float) -> Array:
    """V(angle; 0, σ): the density per radian, with κ = 1/σ²."""
    return von_mises_peak(sigma) * np.exp(concentration(sigma) * (np.cos(angle) - 1))
