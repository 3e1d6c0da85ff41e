"""A prior that is learned from the directions shown, and its posterior in closed form."""

from functools import lru_cache

import numpy as np

from movingdots.circular import TAU, Array, concentration, decay, unit, von_mises
from movingdots.likelihood import bessel
from movingdots.models.trials import Trials

# With more directions than this, it is cheaper to accumulate their terms than their counts.
_FEW_DIRECTIONS = 72


def _faded(by_trial: Array, memory: float) -> Array:
    """Σ exp(−(t − 1 − j)/memory)·row j over j < t, for each row t."""
    from scipy.signal import lfilter  # slow to import, and no other model needs it

    # The constant keeps a long fade from the slow arithmetic of denormal numbers.
    return lfilter([0, 1], [1, -np.exp(-1 / memory)], by_trial + 1e-200, axis=0)


@lru_cache(2)
def _shown(trials: Trials) -> tuple[Array, Array]:
    """The distinct directions, and each trial's; past the last of them if it showed none."""
    directions = np.unique(trials.history[~np.isnan(trials.history)])
    return directions, directions.searchsorted(trials.history)


@lru_cache(16)
def _counts(trials: Trials, memory: float) -> Array:
    directions, index = _shown(trials)
    return _faded(np.eye(len(directions) + 1)[index, :-1], memory)[trials.rows]


def _remembered(terms: Array, trials: Trials, some: slice, memory: float) -> Array:
    """Sums a row of `terms` for each earlier trial's direction, faded, on these trials."""
    if len(terms) <= _FEW_DIRECTIONS:
        return _counts(trials, memory)[some] @ terms
    by_trial = np.vstack([terms, np.zeros(terms.shape[1])])[_shown(trials)[1]]
    return _faded(by_trial, memory)[trials.rows[some]]


def learned_mean(
    x: Array,
    trials: Trials,
    some: slice,
    memory: float,
    flat_weight: float,
    sigma_exp: float,
    sigma_sens: float,
) -> Array:
    """m(x) as unit vectors of (trial, measurement). Each remembered direction is one mode."""
    kappa_exp, kappa_sens = kappas = concentration(np.array([sigma_exp, sigma_sens]))
    log_norm, modes = bessel.log_i0(kappas[:1]), kappa_exp * unit(_shown(trials)[0])[:, None]
    flat = flat_weight * kappa_sens * x
    # Every pull is divided by the flat part's, which is a mode with κ = 0.
    log_norm += bessel.log_i1_over_r(kappas[1:])
    total = []
    for part in np.array_split(np.arange(len(x)), 1 + len(modes) * len(x) // 1_000_000):
        vectors = modes + kappa_sens * x[part]
        pulls = vectors * decay(bessel.log_i1_over_r(np.abs(vectors)) - log_norm)
        total.append(_remembered(pulls.view(float), trials, some, memory).view(complex))
    mean = np.hstack(total) if len(total) > 1 else total[0]
    mean += flat
    mean *= 1 / np.abs(mean)
    return mean


def learned_density(
    theta: Array, trials: Trials, some: slice, memory: float, flat_weight: float, sigma_exp: float
) -> Array:
    """The prior per radian as (trial, angle), on an even grid of angles."""
    modes = von_mises(theta - _shown(trials)[0][:, None], sigma_exp)
    heights = flat_weight / TAU + _remembered(modes, trials, some, memory)
    return heights / (TAU * heights.mean(axis=1, keepdims=True))
