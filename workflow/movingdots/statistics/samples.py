"""How samples are prepared before any test."""

import numpy as np
from numpy.typing import ArrayLike

from movingdots.circular import Array


def denoised(values: ArrayLike) -> Array:
    """Rounded, so that floating-point noise does not split ties."""
    return np.round(np.asarray(values, float), 10)


def present(values: ArrayLike) -> Array:
    sample = denoised(values)
    return sample[~np.isnan(sample)]


def complete_pairs(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    first, second = denoised(x), denoised(y)
    both = ~(np.isnan(first) | np.isnan(second))
    return first[both], second[both]


def median(values: ArrayLike) -> float:
    sample = present(values)
    return float(np.median(sample)) if len(sample) else np.nan
