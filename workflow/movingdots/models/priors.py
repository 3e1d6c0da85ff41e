"""What an observer expects."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from movingdots.circular import Array
from movingdots.models.distributions import Distribution, Mixture, VonMises


@dataclass(frozen=True, eq=False)
class TwoModes(Distribution):
    """(1 − π)·V(θ_p, σ_exp) + π·V(θ_n, σ_exp)."""

    theta_p: Array
    theta_n: Array
    pi: Array
    sigma_exp: Array

    @classmethod
    def symmetric(cls, theta_exp: Array, sigma_exp: Array) -> TwoModes:
        return cls(theta_exp, -theta_exp, np.full_like(theta_exp, 0.5), sigma_exp)

    @property
    def fields(self) -> tuple[Array, Array, Array, Array]:
        return self.theta_p, self.theta_n, self.pi, self.sigma_exp

    @property
    def modes(self) -> Mixture:
        positive, negative = (VonMises(mode, self.sigma_exp) for mode in self.fields[:2])
        return (1 - self.pi) * positive + self.pi * negative


@dataclass(frozen=True, eq=False)
class Learned:
    """On trial t, ∝ flat_weight/2π + Σ exp(−(t − 1 − j)/memory)·V(s_j, σ_exp).

    The sum is over the earlier trials j that showed a direction s_j.
    """

    memory: Array
    flat_weight: Array
    sigma_exp: Array

    @property
    def fields(self) -> tuple[Array, ...]:
        return self.memory, self.flat_weight, self.sigma_exp


@dataclass(frozen=True, eq=False)
class Formula:
    """∝ shape(θ, **values)."""

    shape: Callable[..., Array]
    values: Mapping[str, Array]
    widths: tuple[str, ...] = ()
    """Those of the values that say how fine its detail is."""

    @property
    def fields(self) -> tuple[Array, ...]:
        return tuple(self.values.values())


Prior = TwoModes | Learned | Formula


def cardinal(theta: Array, omega: Array, period: float) -> Array:
    """Peaks at the vertical and the horizontal, and is flat if ω is 0."""
    on_screen = theta * (period / 360)
    return (1 - omega) + omega * (1 - np.abs(np.sin(2 * on_screen))) / (1 - 2 / np.pi)
