"""Distributions as their circular moments E[exp(ikθ)], as (setting, stimulus, k).

Mixtures are then sums, and motor noise is a product.
"""

from functools import cache

import numpy as np

from movingdots.circular import TAU, Array, harmonics, moments_needed, unit, von_mises_moments
from movingdots.likelihood.batches import distinct
from movingdots.likelihood.detection import seen_moments
from movingdots.likelihood.posterior import Observer
from movingdots.likelihood.quadrature import Quadrature, drawn_mode, integrated
from movingdots.likelihood.resolution import Resolution
from movingdots.likelihood.two_modes import mean_moments
from movingdots.models.distributions import Distribution, Halves, Uniform, VonMises
from movingdots.models.percepts import Percept, WhenSeen
from movingdots.models.priors import TwoModes
from movingdots.models.readouts import Draw


def _point(angle: Array, count: int) -> Array:
    return np.moveaxis(harmonics(unit(angle), count), 0, -1)


def bell(sigma: Array, count: int) -> Array:
    """The moments of V(0, σ)."""
    [widths], index = distinct(sigma)
    return von_mises_moments(widths, count)[index]


@cache
def _cosines_to_sines(cosines: int, sines: int) -> Array:
    """Turns an even density's cosine moments into its positive half's sine moments."""
    j, k = np.ogrid[:cosines, :sines]
    odd = (j + k) % 2 == 1
    integral = 2 * k * odd / np.where(odd, k**2 - j**2, 1)  # of cos jθ · sin kθ, 0 to π
    return np.where(j == 0, 1, 2) * integral / np.pi


def _halves(halves: Halves, resolution: Resolution) -> Array:
    wanted = len(resolution.k)
    if halves.sigma is None:
        positive = unit(halves.theta[..., None] * resolution.k)
    else:
        (theta, sigma), index = distinct(halves.theta, halves.sigma)
        count = 64 * (1 + max(moments_needed(sigma.min(), resolution.negligible), wanted) // 64)
        cosines = harmonics(unit(theta[:, 0]), count).real.T * von_mises_moments(sigma, count)
        positive = (cosines[:, :wanted] + 1j * (cosines @ _cosines_to_sines(count, wanted)))[index]
    # The negative half is the positive half's conjugate, so only the sines tell sides.
    return positive.real + 1j * positive.imag * (2 * np.asarray(halves.positive)[..., None] - 1)


def _two_modes(prior: TwoModes, resolution: Resolution) -> Array:
    (*thetas, pi, sigma), index = distinct(*prior.fields)
    positive, negative = _point(np.array(thetas)[..., 0], len(resolution.k))
    modes = (1 - pi) * positive + pi * negative
    return (modes * von_mises_moments(sigma, len(resolution.k)))[index]


def _binned(percepts: Array, weights: Array, count: int) -> Array:
    """Moments by way of a fine histogram, where each stimulus has percepts of its own."""
    bins = 8 * max(count, 128)
    below, rest = np.divmod(np.angle(percepts) * (bins / TAU), 1)
    first = bins * np.arange(below[..., 0].size).reshape(*below.shape[:2], 1)
    masses = sum(
        np.bincount(
            (first + (below.astype(int) + step) % bins).ravel(), w.ravel(), first.size * bins
        )
        for step, w in enumerate([weights * (1 - rest), weights * rest])
    )
    moments = np.fft.rfft(np.reshape(masses, (*below.shape[:2], bins)))[..., :count].conj()
    return moments / np.sinc(np.arange(count) / bins) ** 2  # undoes the sharing between bins


def quadrature_moments(quadrature: Quadrature, count: int) -> Array:
    weights, outcome, theta = quadrature.weights(), quadrature.outcome, quadrature.theta
    if theta is None and outcome.ndim == 3:
        return _binned(outcome, weights, count)
    if theta is None:
        waves = np.ascontiguousarray(np.moveaxis(harmonics(outcome, count), 0, -1))
        return (weights @ waves.view(float)).view(complex)
    # A grid is made as fine as its moments need, so those that it cannot hold are negligible.
    held = min(count, len(theta) // 2)
    moments = np.zeros((*weights.shape[:2], count), complex)
    waves = np.ascontiguousarray(_point(theta, held))
    weights /= (outcome @ np.ones(len(theta)))[:, None]
    moments[..., :held] = (weights @ outcome @ waves.view(float)).view(complex)
    return moments


def _percept(percept: Percept, resolution: Resolution) -> Array:
    prior, count = percept.prior, len(resolution.k)
    if not isinstance(prior, TwoModes) or percept.readout is Draw.ANGLE:
        return integrated(percept, resolution, lambda each, _: quadrature_moments(each, count))
    if percept.readout is Draw.MODE:
        first = drawn_mode(percept, resolution)[..., None]
        return first * _point(prior.theta_p, count) + (1 - first) * _point(prior.theta_n, count)
    observer = Observer(*prior.fields, percept.sigma_sens)
    if percept.decision:
        return seen_moments(observer, percept.decision, resolution)
    return mean_moments(observer, resolution.stimuli.direction_index, resolution)


def _term(term: Distribution, resolution: Resolution, known: dict[Percept, Array]) -> Array:
    """Not a closure, which by calling itself would keep `known` until the collector next ran."""
    match term:
        case Uniform():
            return resolution.k == 0
        case VonMises(mean, sigma):
            count = len(resolution.k)
            return _point(mean, count) * (1 if sigma is None else bell(sigma, count))
        case Halves():
            return _halves(term, resolution)
        case TwoModes():
            return _two_modes(term, resolution)
        case WhenSeen(percept, report):
            seen = _term(percept, resolution, known)[..., :1].real
            return seen * _term(report, resolution, known)
        case Percept():
            if term not in known:
                known[term] = _percept(term, resolution)
            return known[term]
    raise TypeError(term)


def moments(distribution: Distribution, resolution: Resolution) -> Array:
    """If the distribution has a decision in it, moment 0 is p(seen)."""
    known: dict[Percept, Array] = {}
    first, *rest = (
        np.asarray(weight)[..., None] * _term(term, resolution, known)
        for weight, term in distribution.terms
    )
    return sum(rest, first)
