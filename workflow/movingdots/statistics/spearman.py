"""Spearman's ρ, with a two-tailed p by the three methods of MATLAB's corr."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from math import exp, lgamma

import numpy as np
from scipy import stats

from movingdots.circular import Array

_LARGEST_EXACT = 9
# Further out, the series wavers and reaches 0.
_SERIES_HOLDS_TO = 1e-3


@cache
def _orders(n: int) -> Array:
    """Every order of n things, a row each."""
    if n == 1:
        return np.zeros((1, 1), np.int8)
    return np.concatenate([np.insert(_orders(n - 1), place, n - 1, axis=1) for place in range(n)])


def _exact_p(x: Array, y: Array) -> float:
    """Twice the smaller tail. Ranks are halves, so these sums have no rounding error."""
    null = y[_orders(len(y))] @ x
    return min(1.0, 2 * float(min(np.mean(null <= x @ y), np.mean(null >= x @ y))))


def _series_p(rho: float, n: int) -> float:
    """The Edgeworth series for ranks without ties (Best & Roberts 1975, AS 89)."""
    b = 1 / n
    z = (abs(rho) - 6 / (n**3 - n)) * np.sqrt(n - 1)
    terms = [
        0.2274 + b * (0.2531 + 0.1745 * b),
        -0.0758 + b * (0.1033 + 0.3932 * b),
        -b * (0.0879 + 0.0151 * b),
        b * (0.0072 - 0.0831 * b),
        0.0131 * b**2,
        -0.00046 * b**2,
    ]
    correction = z * b * np.polyval(terms[::-1], z**2) * exp(-(z**2) / 2)
    return 2 * float(stats.norm.sf(z) + correction)


def _chance_of_this_pairing(x: Array, y: Array) -> float:
    def log_swaps(values: Iterable[object]) -> float:
        return sum(lgamma(tied + 1) for tied in Counter(values).values())

    pairs = zip(x, y, strict=True)
    return exp(log_swaps(x) + log_swaps(y) - log_swaps(pairs) - lgamma(len(x) + 1))


def spearman(first: Array, second: Array) -> tuple[float, float]:
    """ρ and p, for complete pairs in which neither variable is constant."""
    x, y, n = stats.rankdata(first), stats.rankdata(second), len(first)
    rho, p = stats.spearmanr(x, y)
    if n <= _LARGEST_EXACT:
        return rho, _exact_p(x, y)
    if len(set(x)) == len(set(y)) == n:
        p = max(_series_p(rho, n), min(p, _SERIES_HOLDS_TO))
    # No tail is smaller than the outcome at its edge. For a perfect order this p is exact.
    return rho, min(1.0, max(p, 2 * _chance_of_this_pairing(x, y)))
