"""The posterior in closed form, under a prior of two von Mises modes."""

from typing import NamedTuple

import numpy as np

from movingdots.circular import Array, concentration, decay, unit
from movingdots.likelihood import bessel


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

    def pulls(self, x: Array) -> tuple[Array, Array]:
        """Each mode's posterior vector, and the second's weight in the mean over the first's."""
        vectors, log_weight = self._posterior_terms(x)
        log_pull = log_weight + bessel.log_i1_over_r(np.abs(vectors))
        return vectors, decay(np.minimum(log_pull[1] - log_pull[0], 200))

    def posterior_mean(self, x: Array) -> Array:
        """m(x), the circular mean of the posterior."""
        vectors, ratio = self.pulls(x)
        total = vectors[0] + ratio * vectors[1] + 1e-150  # an exact tie has no direction: call it 0
        return total * (1 / np.abs(total))

    def positive_share(self, x: Array) -> Array:
        """The posterior probability that the direction came from the first mode."""
        vectors, log_weight = self._posterior_terms(x)
        log_terms = log_weight + bessel.log_i0(np.abs(vectors))
        return 1 / (1 + decay(np.minimum(log_terms[1] - log_terms[0], 200)))

    def log_evidence(self, x: Array) -> Array:
        """log(2π·M(x)), where M = prior * V(0, σ_sens): 0 if x favours no stimulus."""
        vectors, log_weight = self._posterior_terms(x)
        log_terms = log_weight + bessel.log_i0(np.abs(vectors))
        log_norms = bessel.log_i0(concentration(np.array([self.sigma_exp, self.sigma_sens])))
        # np.logaddexp takes several times as long.
        lesser = np.log(1 + decay(-np.abs(log_terms[0] - log_terms[1])))
        return np.maximum(*log_terms) + lesser - (log_norms[0] + log_norms[1])
