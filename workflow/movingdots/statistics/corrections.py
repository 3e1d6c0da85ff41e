"""Corrections for multiple tests. A missing p stays missing."""

import numpy as np
from numpy.typing import ArrayLike

from movingdots.circular import Array


def bonferroni(p: ArrayLike, tests: ArrayLike) -> Array:
    return np.minimum(np.asarray(p, float) * np.asarray(tests), 1)


def holm(p: ArrayLike) -> Array:
    """Over those that are not missing, in the order given."""
    corrected = np.array(p, float)
    order = np.argsort(corrected)[: np.count_nonzero(~np.isnan(corrected))]
    steps = bonferroni(corrected[order], np.arange(len(order), 0, -1))
    corrected[order] = np.maximum.accumulate(steps)
    return corrected
