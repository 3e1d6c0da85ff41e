"""The measurements at which the percept m(x) of an asymmetric observer can leap."""

import numpy as np

from movingdots.circular import Array, concentration, unit, wrap
from movingdots.likelihood.posterior import Observer

_ZOOM = np.linspace(0, 1, 17)
# A measurement this many times more concentrated than a mode is far from cancelled by it.
_OUTWEIGHS = 2


def _watersheds(observer: Observer) -> Array:
    """The two measurements near which m(x) passes from one mode to the other.

    There the lengths r_p and r_n of the posterior vectors differ by the log odds
    of the modes. With r² = A + B·cos(x − mode), that is a quadratic in the cosine
    of x's distance from the modes' midpoint.
    """
    theta_p, theta_n, pi, sigma_exp, sigma_sens = observer
    middle, half = (theta_p + theta_n) / 2, (theta_p - theta_n) / 2
    kappa_exp, kappa_sens = concentration(sigma_exp), concentration(sigma_sens)
    a, b = kappa_exp**2 + kappa_sens**2, 2 * kappa_exp * kappa_sens
    pi = np.clip(pi, 1e-12, 1 - 1e-12)
    # Past this, one mode always wins. The limit itself puts both roots in one place.
    limit = 2 * kappa_exp * np.abs(np.sin(half))
    odds = np.clip(np.log(pi / (1 - pi)), -limit, limit)
    square = (2 * b * np.sin(half)) ** 2 + 1e-30
    linear = 2 * b * np.cos(half) * odds**2
    root = np.sqrt(np.maximum(linear**2 + square * (square + odds**4 - 4 * a * odds**2), 0))
    cosines = np.clip((np.array([root, -root]) - linear) / square, -1, 1)
    return middle + np.where(odds < 0, -1, 1) * np.arccos(cosines)


def _opposed(observer: Observer) -> Array:
    """The measurement against which the prior pulls head on. If they cancel, m(x) reverses.

    It lies between the directions opposite the modes, where their sideways pulls balance.
    Along that arc one pull only gains on the other, so there is one such place.
    """
    span = wrap(observer.theta_n - observer.theta_p)
    start, angle = observer.theta_p + np.pi, np.abs(span)
    low, width = np.zeros_like(span), 1.0
    for _ in range(3):
        along = low + width * _ZOOM
        _, ratio = observer.pulls(unit(start + along * span))
        sideways = (np.sin(along * angle) - ratio * np.sin((1 - along) * angle)) / (1 + ratio)
        step = (sideways[:, 1:-1] < 0).sum(axis=1, keepdims=True)
        width *= _ZOOM[1]
        low = low + width * step
    before, after = np.take_along_axis(sideways, step + np.arange(2), axis=1).T[..., None]
    rest = np.clip(-before / np.maximum(after - before, 1e-300), 0, 1)
    return start + (low + width * rest) * span


def discontinuities(observer: Observer) -> Array:
    """As (setting, place), in (−π, π]."""
    places = list(_watersheds(observer))
    if (concentration(observer.sigma_sens) < _OUTWEIGHS * concentration(observer.sigma_exp)).any():
        places.append(_opposed(observer))
    return wrap(np.concatenate(places, axis=1))
