"""A Bayesian observer of direction, whose prior has two von Mises modes."""

from typing import NamedTuple

import numpy as np

from movingdots import bessel
from movingdots.circular import Array, concentration, decay, unit, von_mises_moments
from movingdots.models.batches import distinct
from movingdots.models.task import Task


class Prior(NamedTuple):
    """(1 − π)·V(θ_p, σ_exp) + π·V(θ_n, σ_exp)."""

    theta_p: Array
    theta_n: Array
    pi: Array
    sigma_exp: Array

    @classmethod
    def symmetric(cls, theta_exp: Array, sigma_exp: Array) -> "Prior":
        return cls(theta_exp, -theta_exp, np.full_like(theta_exp, 0.5), sigma_exp)

    def moments(self, task: Task) -> Array:
        (*thetas, pi, sigma), index = distinct(*self)
        positive, negative = unit(task.k * np.array(thetas))
        modes = (1 - pi) * positive + pi * negative
        return (modes * von_mises_moments(sigma, len(task.k)))[index]


class Observer(NamedTuple):
    """A prior and a likelihood. Every field broadcasts against the measurement x.

    Measurements and percepts are unit vectors exp(iθ), which spares the trigonometry.
    The product of two von Mises densities is a third, whose vector κ·exp(iμ) is the
    sum of theirs. So the posterior is known in closed form, one term for each mode.
    """

    theta_p: Array
    theta_n: Array
    pi: Array
    sigma_exp: Array
    sigma_sens: Array

    @property
    def is_symmetric(self) -> bool:
        return bool(((self.theta_p == -self.theta_n) & (self.pi == 0.5)).all())

    def _posterior_terms(self, x: Array) -> tuple[Array, Array]:
        """Each mode's posterior vector, and the log of its weight in the prior."""
        modes = concentration(self.sigma_exp) * unit(np.array(self[:2]))
        vectors = modes + concentration(self.sigma_sens) * x
        with np.errstate(divide="ignore"):
            return vectors, np.log(np.array([1 - self.pi, self.pi]))

    def posterior_mean(self, x: Array) -> Array:
        """m(x), the circular mean of the posterior."""
        vectors, log_weight = self._posterior_terms(x)
        log_pull = log_weight + bessel.log_i1_over_r(np.abs(vectors))
        ratio = decay(np.minimum(log_pull[1] - log_pull[0], 200))
        total = vectors[0] + ratio * vectors[1] + 1e-150  # an exact tie has no direction: call it 0
        return total * (1 / np.abs(total))

    def log_evidence(self, x: Array) -> Array:
        """log(2π·M(x)), where M = prior * V(0, σ_sens): 0 if x favours no stimulus."""
        vectors, log_weight = self._posterior_terms(x)
        log_terms = log_weight + bessel.log_i0(np.abs(vectors))
        log_norms = bessel.log_i0(concentration(np.array([self.sigma_exp, self.sigma_sens])))
        return np.logaddexp(*log_terms) - log_norms[0] - log_norms[1]

    def watersheds(self) -> Array:
        """The two measurements near which m(x) leaps from one mode to the other.

        There the lengths r_p and r_n of the posterior vectors differ by the log odds
        of the modes. With r² = A + B·cos(x − mode), that is a quadratic in the cosine
        of x's distance from the modes' midpoint.
        """
        middle, half = (self.theta_p + self.theta_n) / 2, (self.theta_p - self.theta_n) / 2
        kappa_exp, kappa_sens = concentration(self.sigma_exp), concentration(self.sigma_sens)
        a, b = kappa_exp**2 + kappa_sens**2, 2 * kappa_exp * kappa_sens
        pi = np.clip(self.pi, 1e-12, 1 - 1e-12)
        # Past this, one mode always wins, and m(x) can only leap where its vector vanishes.
        # The limit itself puts both roots there.
        limit = 2 * kappa_exp * np.abs(np.sin(half))
        odds = np.clip(np.log(pi / (1 - pi)), -limit, limit)
        square = (2 * b * np.sin(half)) ** 2 + 1e-30
        linear = 2 * b * np.cos(half) * odds**2
        root = np.sqrt(np.maximum(linear**2 + square * (square + odds**4 - 4 * a * odds**2), 0))
        cosines = np.clip((np.array([root, -root]) - linear) / square, -1, 1)
        return middle + np.where(odds < 0, -1, 1) * np.arccos(cosines)
