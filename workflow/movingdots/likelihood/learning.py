"""A prior that is learned from the directions shown, and its posterior in closed form."""

from functools import lru_cache

import numpy as np

from movingdots.circular import TAU, Array, concentration, decay, unit, von_mises
from movingdots.likelihood import bessel
from movingdots.likelihood.batches import distinct
from movingdots.models.trials import Trials

# With more directions than this, it is cheaper to accumulate their terms than their counts.
_FEW_DIRECTIONS = 72
_PULLS_AT_ONCE = 60_000
_BLOCK = 24
# How many rows lie between each pair in a block. A row that is not earlier is infinitely far.
_LAGS = np.arange(-1.0, _BLOCK)[:, None] - np.arange(_BLOCK)
_LAGS[_LAGS < 0] = np.inf


def _faded(by_trial: Array, memory: float) -> Array:
    """Σ exp(−(t − 1 − j)/memory)·row j over j < t, for each row t.

    A matrix sums within each block of rows, and the blocks' totals fade in the same way.
    """
    blocks, columns = -(-len(by_trial) // _BLOCK), by_trial.shape[1]
    padded = np.zeros((blocks, _BLOCK, columns))
    padded.reshape(-1, columns)[: len(by_trial)] = by_trial
    weights = decay(_LAGS / -memory)
    within = weights[:-1] @ padded
    if blocks > 1:
        within += weights[1:, :1] * _faded(weights[-1] @ padded, memory / _BLOCK)[:, None]
    return within.reshape(-1, columns)[: len(by_trial)]


@lru_cache(2)
def _shown(trials: Trials) -> tuple[Array, Array]:
    """The distinct directions, and each trial's; past the last of them if it showed none."""
    directions = np.unique(trials.history[~np.isnan(trials.history)])
    return directions, directions.searchsorted(trials.history)


@lru_cache(16)
def _counts(trials: Trials, memory: float) -> Array:
    directions, index = _shown(trials)
    return _faded(index[:, None] == np.arange(len(directions)), memory)[trials.rows]


def _remembered(terms: Array, trials: Trials, some: slice, memory: float) -> Array:
    """Sums a row of `terms` for each earlier trial's direction, faded, on these trials."""
    if len(terms) <= _FEW_DIRECTIONS:
        return _counts(trials, memory)[some] @ terms
    # A trial that showed nothing gets the row of zeros.
    by_trial = np.vstack([terms, np.zeros(terms.shape[1])])[_shown(trials)[1]]
    return _faded(by_trial, memory)[trials.rows[some]]


def _pulls(x: Array, directions: Array, sigma_exp: Array, sigma_sens: Array) -> Array:
    """Each direction's term in the posterior mean, as (width, direction, measurement).

    They are divided by that of the prior's flat part, which is a mode with κ = 0.
    """
    kappa_exp, kappa_sens = (
        concentration(sigma_exp[..., None]),
        concentration(sigma_sens[..., None]),
    )
    vectors = kappa_exp * unit(directions)[:, None] + kappa_sens * x
    log_pull = bessel.log_i1_over_r(np.abs(vectors))
    log_pull -= bessel.log_i0(kappa_exp) + bessel.log_i1_over_r(kappa_sens) + np.log(kappa_sens)
    vectors *= decay(log_pull)
    return vectors


def learned_mean(x: Array, trials: Trials, some: slice, fields: Array) -> Array:
    """Vectors that point to m(x), as (observer, trial, measurement).

    `fields` are the prior's and then σ_sens. Observers share whatever they have in common.
    """
    memory, flat_weight, *widths = fields
    directions = _shown(trials)[0]
    pairs, pair = distinct(*widths)
    (memories, pair_of), past = distinct(memory, pair)
    means = np.empty((len(memory), len(trials.rows[some]), len(x)), complex)
    size = max(1, _PULLS_AT_ONCE // (len(directions) * len(pairs[0])))
    for part in (slice(at, at + size) for at in range(0, len(x), size)):
        pulls = _pulls(x[part], directions, *pairs).view(float)
        for index, own in enumerate(memories[:, 0].tolist()):
            total = _remembered(pulls[int(pair_of[index, 0])], trials, some, own).view(complex)
            for each in np.flatnonzero(past == index):
                np.add(total, flat_weight[each] * x[part], out=means[each, :, part])
    return means


def learned_density(
    theta: Array, trials: Trials, some: slice, memory: float, flat_weight: float, sigma_exp: float
) -> Array:
    """The prior per radian as (trial, angle), on an even grid of angles."""
    modes = von_mises(theta - _shown(trials)[0][:, None], sigma_exp)
    heights = flat_weight / TAU + _remembered(modes, trials, some, memory)
    return heights / (TAU * heights.mean(axis=1, keepdims=True))
