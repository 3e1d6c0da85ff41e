"""The Bessel functions of a von Mises posterior, read from a table, which is five times faster."""

from functools import cache

import numpy as np
from scipy import special

from movingdots.circular import Array

# Nodes are even in log(1 + r), up to r = 160,000: the narrowest width has κ = 52,525.
# Linear interpolation between them is good to 1e-7.
_STEP = 10 / 2**14
_NODES = int(12 / _STEP)


@cache
def _table() -> Array:
    r = np.maximum(np.expm1(np.arange(_NODES) * _STEP), 1e-100)
    values = np.log([special.i0e(r), special.i1e(r) / r])
    slopes = np.diff(values)
    return np.stack([values[:, :-1] - slopes * np.arange(_NODES - 1), slopes], axis=1)


def _interpolate(row: int, r: Array) -> Array:
    intercepts, slopes = _table()[row]
    position = np.log(1 + r)
    position *= 1 / _STEP
    node = position.astype(np.intp)
    position *= slopes.take(node)
    position += intercepts.take(node)
    position += r
    return position


def log_i0(r: Array) -> Array:
    """log I₀(r)."""
    return _interpolate(0, r)


def log_i1_over_r(r: Array) -> Array:
    """log(I₁(r)/r), which stays finite at 0."""
    return _interpolate(1, r)
