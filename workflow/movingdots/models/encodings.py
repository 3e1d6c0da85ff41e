"""Where on the circle of measurements an angle θ lands, before noise.

An encoding is given θ, and a function that gives the share of the prior between −π and θ.
"""

from collections.abc import Callable

import numpy as np

from movingdots.circular import TAU, Array

Encoding = Callable[[Array, Callable[[], Array]], Array]


def even(theta: Array, cumulative: Callable[[], Array]) -> Array:
    """Every angle is measured as precisely as any other."""
    return theta


def efficient(theta: Array, cumulative: Callable[[], Array]) -> Array:
    """Precision is spent in proportion to the prior (Wei & Stocker 2015)."""
    return TAU * cumulative() - np.pi
