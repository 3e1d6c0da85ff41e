"""The Bessel functions of a von Mises posterior, read from a table of SciPy's values.

Importing scipy.special takes longer than a fit, so the workflow saves the table once
and each fit job loads it. Anywhere else it is computed on first use.
"""

from pathlib import Path

import numpy as np

from movingdots.circular import Array

# Nodes are even in log(1 + r), up to r = 22,000: a width of 1° has κ = 3,283.
# Linear interpolation between them is good to 1e-7.
_STEP = 10 / 2**14
_NODES = 2**14 + 1

_loaded: list[Array] = []


def _table() -> Array:
    if not _loaded:
        from scipy.special import i0e, i1e

        r = np.maximum(np.expm1(np.arange(_NODES) * _STEP), 1e-100)
        values = np.log([i0e(r), i1e(r) / r])
        slopes = np.diff(values)
        _loaded.append(np.stack([values[:, :-1] - slopes * np.arange(_NODES - 1), slopes], axis=1))
    return _loaded[0]


def save_table(path: Path) -> None:
    np.save(path, _table())


def load_table(path: Path) -> None:
    _loaded[:] = [np.load(path)]


def _interpolate(row: int, r: Array) -> Array:
    intercepts, slopes = _table()[row]
    position = np.log(1 + r) * (1 / _STEP)
    node = position.astype(np.intp)
    return r + intercepts.take(node) + position * slopes.take(node)


def log_i0(r: Array) -> Array:
    """log I₀(r)."""
    return _interpolate(0, r)


def log_i1_over_r(r: Array) -> Array:
    """log(I₁(r)/r), which stays finite at 0."""
    return _interpolate(1, r)
