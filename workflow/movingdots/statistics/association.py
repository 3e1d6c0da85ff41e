"""The three ways in which the study relates a trait to a measure."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from movingdots.circular import Array
from movingdots.statistics import MIN_PAIRS
from movingdots.statistics.robust import lone_wild, robust_line, robust_sd
from movingdots.statistics.samples import complete_pairs
from movingdots.statistics.spearman import spearman


class Association(NamedTuple):
    n: int
    spearman_rho: float = np.nan
    spearman_p: float = np.nan
    robust_r: float = np.nan
    """The robust slope without lone wild values, in robust SDs and within ±1."""
    robust_p: float = np.nan
    """This, the intercept and the slope are robustfit's, on every pair."""
    kendall_tau: float = np.nan
    bf01: float = np.nan
    robust_intercept: float = np.nan
    robust_slope: float = np.nan
    resistant_p: float = np.nan
    """The p of `robust_r`, which one wild value cannot overturn."""
    wild: int = 0
    """How many pairs those two leave out."""


def kendall_bf01(tau: float, n: int) -> float:
    """The Bayes factor for no association (van Doorn et al. 2018)."""
    statistic = tau * (n * (n - 1) / 2) / np.sqrt(n * (n - 1) * (2 * n + 5) / 18)
    step = 1e-4
    true_tau = np.arange(-1 + step / 2, 1, step)
    prior = np.pi / 4 * np.cos(np.pi * true_tau / 2)
    # In logs, because a strong association in a large cohort underflows φ(T).
    log_ratio = (statistic**2 - (statistic - 1.5 * true_tau * np.sqrt(n)) ** 2) / 2
    return float(np.exp(-special.logsumexp(log_ratio, b=prior * step)))


def _resistant(x: Array, y: Array) -> dict[str, Any]:
    wild = lone_wild(x, y)
    x, y = np.delete(x, wild), np.delete(y, wild)
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return {"wild": len(wild)}
    line = robust_line(*((each - np.median(each)) / robust_sd(each) for each in (x, y)))
    r = float(np.clip(line.coefficients[1], -1, 1))
    return {"robust_r": r, "resistant_p": line.resistant_p[1], "wild": len(wild)}


def associate(trait: ArrayLike, measure: ArrayLike) -> Association:
    """Only n is given if too few pairs are complete, or either variable is constant."""
    x, y = complete_pairs(trait, measure)
    if len(x) < MIN_PAIRS or np.ptp(x) == 0 or np.ptp(y) == 0:
        return Association(len(x))
    (rho, spearman_p), tau = spearman(x, y), stats.kendalltau(x, y).statistic
    line = robust_line(stats.zscore(x), stats.zscore(y))
    offset, slope = line.coefficients * y.std() / [1, x.std()]
    return Association(
        n=len(x),
        spearman_rho=rho,
        spearman_p=spearman_p,
        robust_p=line.p[1],
        kendall_tau=tau,
        bf01=kendall_bf01(tau, len(x)),
        robust_intercept=y.mean() + offset - slope * x.mean(),
        robust_slope=slope,
        **_resistant(x, y),
    )
