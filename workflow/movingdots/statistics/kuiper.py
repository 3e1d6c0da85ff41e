"""Kuiper's test that values on a circle are uniform."""

import math
from typing import NamedTuple

import numpy as np

from movingdots.circular import Array


class Kuiper(NamedTuple):
    v: float
    """The largest difference, over all arcs, between an arc's share of the values and its size."""
    p: float


def tail(v: float, n: int) -> float:
    """The asymptotic series, with Stephens's (1970) correction for the size of the sample."""
    scaled = v * (math.sqrt(n) + 0.155 + 0.24 / math.sqrt(n))
    if scaled < 0.4:
        return 1.0
    squares = (np.arange(1, 16) * scaled) ** 2
    return min(1.0, float(2 * (4 * squares - 1) @ np.exp(-2 * squares)))


def kuiper(values: Array) -> Kuiper:
    """Of values from 0 to 1."""
    gaps = np.arange(len(values)) / len(values) - np.sort(values)
    v = float(np.ptp(gaps)) + 1 / len(values)
    return Kuiper(v, tail(v, len(values)))
