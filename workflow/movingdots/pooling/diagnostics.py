"""Whether a weighted sample or a set of chains can be trusted."""

import numpy as np
from arviz_stats.base import array_stats

from movingdots.circular import Array

INTERVAL = (0.025, 0.975)


def effective_size(log_weights: Array) -> float:
    """How many independent draws a weighted sample is worth."""
    weights = np.exp(log_weights - log_weights.max())
    return float(weights.sum() ** 2 / (weights @ weights))


def pareto_k(log_weights: Array) -> float:
    """The shape of the weights' tail. Above 0.7 their mean is unreliable (Vehtari et al. 2024)."""
    weights = np.exp(log_weights - log_weights.max())
    with np.errstate(all="ignore"):  # a weight that dwarfs the rest leaves no tail to fit
        shape = array_stats.pareto_khat(weights[None], r_eff=1, tail="right")
    return float(np.nan_to_num(shape, nan=np.inf))


def chain_checks(draws: Array) -> tuple[Array, Array]:
    """The bulk effective size and R-hat (Vehtari et al. 2021) of (draw, chain, quantity)."""
    chains = np.ascontiguousarray(draws.T)
    return array_stats.ess(chains), array_stats.rhat(chains)
