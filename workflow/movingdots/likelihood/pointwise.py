"""Distributions as the density of each trial's own estimate, motor noise included.

Where every trial has a direction or a prior of its own, this is far cheaper than a series.
"""

import numpy as np

from movingdots.circular import (
    TAU,
    Array,
    concentration,
    decay,
    harmonics,
    unit,
    von_mises_moments,
    von_mises_peak,
)
from movingdots.likelihood import bessel
from movingdots.likelihood.quadrature import Quadrature, drawn_mode, integrated
from movingdots.likelihood.resolution import Resolution
from movingdots.likelihood.series import quadrature_moments
from movingdots.models.distributions import Distribution, Uniform, VonMises
from movingdots.models.percepts import Percept
from movingdots.models.priors import TwoModes
from movingdots.models.readouts import Draw


def _blurred(cosine: Array, sigma: Array | None, sigma_m: Array) -> Array:
    """V(0, σ) * V(0, σ_m) in closed form, from the cosine of the angle."""
    motor = concentration(sigma_m)
    if sigma is None:
        return von_mises_peak(sigma_m) * decay(motor * (cosine - 1))
    own = concentration(sigma)
    length = np.sqrt(np.abs(own**2 + motor**2 + 2 * own * motor * cosine))
    return decay(bessel.log_i0(length) - (bessel.log_i0(own) + bessel.log_i0(motor))) / TAU


def _at_estimates(quadrature: Quadrature, estimate: Array, sigma_m: Array) -> Array:
    """Σ dx · V(x; code, σ_sens) · V(estimate; m(x), σ_m), with one exponential a term."""
    code, percepts = quadrature.code, quadrature.outcome
    sensory, motor = concentration(quadrature.sigma_sens), concentration(sigma_m)
    x = sensory * quadrature.x
    of_trial = [code.real, code.imag, np.ones(code.shape)]
    of_node = [x.real, x.imag, np.broadcast_to(-sensory - motor, x.shape)]
    if percepts.ndim == 2:
        of_trial += [np.broadcast_to(part, code.shape) for part in (estimate.real, estimate.imag)]
        of_node += [motor * percepts.real, motor * percepts.imag]
    exponent = np.stack(of_trial, axis=2) @ np.stack(of_node, axis=1)
    if percepts.ndim == 3:
        percepts *= estimate.conj()[:, None]
        along = np.abs(percepts)
        exponent += np.divide(percepts.real, along, out=along) * motor[..., None]
    sums = (decay(exponent) @ quadrature.dx[..., None])[..., 0]
    return sums * (von_mises_peak(quadrature.sigma_sens) * von_mises_peak(sigma_m))


def density(distribution: Distribution, sigma_m: Array, resolution: Resolution) -> Array:
    """As (setting, trial)."""
    estimate, count = resolution.stimuli.trials.estimate, len(resolution.k)

    def total(quadrature: Quadrature, some: slice, own_sigma_m: Array) -> Array:
        if quadrature.theta is None:
            return _at_estimates(quadrature, unit(estimate[some]), own_sigma_m)
        moments = quadrature_moments(quadrature, count)
        moments *= von_mises_moments(own_sigma_m, count)[:, None]
        waves = harmonics(unit(-estimate[some]), count)
        return (2 * np.einsum("otk,kt->ot", moments, waves).real - moments[..., 0].real) / TAU

    def of(term: Distribution) -> Array | float:
        match term:
            case Uniform():
                return 1 / TAU
            case VonMises(mean, sigma):
                return _blurred(np.cos(estimate - mean), sigma, sigma_m)
            case TwoModes():
                return density(term.modes, sigma_m, resolution)
            case Percept(TwoModes(positive, negative), readout=Draw.MODE):
                first = drawn_mode(term, resolution)
                modes = first * VonMises(positive) + (1 - first) * VonMises(negative)
                return density(modes, sigma_m, resolution)
            case Percept():
                return integrated(term, resolution, total, sigma_m)
        raise TypeError(term)

    return np.asarray(sum(weight * of(term) for weight, term in distribution.terms))
