"""Test–retest reliability (Shrout & Fleiss 1979)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from movingdots.statistics import MIN_PAIRS
from movingdots.statistics.samples import denoised


class Reliability(NamedTuple):
    n: int
    """The people who have a value at every visit."""
    icc: float = np.nan
    lower: float = np.nan
    upper: float = np.nan


def icc_3_1(values: ArrayLike, confidence: float = 0.95) -> Reliability:
    """The consistency of one visit, from (person, visit), with its exact F interval.

    A visit that nobody has is dropped, and then each person who missed one. Only n is given
    if too few remain, or if they do not differ.
    """
    table = denoised(values)
    table = table[:, ~np.isnan(table).all(axis=0)]
    table = table[~np.isnan(table).any(axis=1)]
    people, visits = table.shape
    if people < MIN_PAIRS or visits < 2 or not np.ptp(table, axis=0).any():
        return Reliability(people if visits else 0)
    table = table - table.mean(axis=0)
    freedom = people - 1, (people - 1) * (visits - 1)
    between = visits * table.mean(axis=1).var(ddof=1)
    residual = people * visits * table.var(axis=1).mean() / freedom[1]
    quantiles = stats.f.ppf([(1 + confidence) / 2, (1 - confidence) / 2], *freedom)
    errors = residual * np.append(1, quantiles)
    return Reliability(people, *((between - errors) / (between + (visits - 1) * errors)).tolist())
