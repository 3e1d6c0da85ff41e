"""Wilcoxon's rank-sum and signed-rank tests, and Kruskal and Wallis's."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from movingdots.circular import Array
from movingdots.statistics.samples import present

Tail = Literal["two-sided", "greater", "less"]


class RankSum(NamedTuple):
    n_1: int
    n_2: int
    ranksum: float = np.nan
    z: float = np.nan
    p: float = np.nan
    rank_biserial: float = np.nan
    """P(first > second) − P(first < second)."""


class SignedRank(NamedTuple):
    n: int
    """The differences that were not missing, zeros included."""
    w_plus: float = np.nan
    z: float = np.nan
    p: float = np.nan


class KruskalWallis(NamedTuple):
    groups: int
    """Those that have a value."""
    h: float = np.nan
    p: float = np.nan


def _exact_rank_sum_p(ranks: Array, size: int) -> float:
    """Twice the smaller tail, over every choice of `size` ranks. The first were observed."""
    doubled = np.rint(2 * ranks).astype(int)
    ways = np.zeros((size + 1, doubled.sum() + 1))  # by the number chosen, and their sum
    ways[0, 0] = 1
    for rank in doubled:
        ways[1:, rank:] += ways[:-1, :-rank].copy()
    null, observed = ways[size] / ways[size].sum(), doubled[:size].sum()
    return min(1.0, 2 * min(null[: observed + 1].sum(), null[observed:].sum()))


def rank_sum(first: ArrayLike, second: ArrayLike) -> RankSum:
    """Two-tailed; exact, ties included, if one sample is under 10 and both under 20."""
    x, y = present(first), present(second)
    if not (len(x) and len(y)):
        return RankSum(len(x), len(y))
    ranks = stats.rankdata(np.append(x, y))
    total, pairs = ranks[: len(x)].sum(), len(x) * len(y)
    if np.ptp(ranks) == 0:
        return RankSum(len(x), len(y), total, 0.0, 1.0, 0.0)
    normal = stats.mannwhitneyu(x, y, method="asymptotic", use_continuity=True)
    excess = normal.statistic - pairs / 2
    z, p = np.sign(excess) * stats.norm.isf(normal.pvalue / 2), normal.pvalue
    if min(len(x), len(y)) < 10 and len(ranks) < 20:
        p = _exact_rank_sum_p(ranks, len(x))
    return RankSum(len(x), len(y), total, z, p, 2 * excess / pairs)


def kruskal_wallis(samples: Iterable[ArrayLike]) -> KruskalWallis:
    """By the χ² approximation with the tie correction, as in MATLAB."""
    groups = [sample for sample in map(present, samples) if len(sample)]
    if len(groups) < 2:
        return KruskalWallis(len(groups))
    if np.ptp(np.concatenate(groups)) == 0:
        return KruskalWallis(len(groups), 0.0, 1.0)
    return KruskalWallis(len(groups), *stats.kruskal(*groups))


def signed_rank(differences: ArrayLike, tail: Tail = "two-sided") -> SignedRank:
    """Against zero; exact, ties included, for up to 15 differences that are not zero."""
    sample = present(differences)
    nonzero = sample[sample != 0]
    if not len(nonzero):
        return SignedRank(len(sample), 0.0, 0.0, 1.0) if len(sample) else SignedRank(0)
    signed = np.sign(nonzero) * stats.rankdata(np.abs(nonzero))
    normal = stats.wilcoxon(
        nonzero, alternative=tail, method="asymptotic", correction=tail != "two-sided"
    )
    z, p = normal.zstatistic, normal.pvalue
    if tail == "two-sided":  # SciPy then gives the z of the smaller sum
        z = np.sign(signed.sum()) * abs(z)
    if len(signed) <= 15:
        flips = 1 - 2 * (np.arange(2 ** len(signed))[:, None] >> np.arange(len(signed)) & 1)
        null = flips @ signed
        greater, less = np.mean(null >= signed.sum()), np.mean(null <= signed.sum())
        p = {"greater": greater, "less": less, "two-sided": min(1, 2 * min(greater, less))}[tail]
    return SignedRank(len(sample), signed[signed > 0].sum(), z, p)
