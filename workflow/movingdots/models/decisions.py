"""Whether an observer says that there were dots."""

from typing import NamedTuple

import numpy as np

from movingdots.circular import Array

# Stands for log 0. It must outweigh any log evidence, which can fall to −105,000.
_IMPOSSIBLE = -1e6


class Decision(NamedTuple):
    """Dots are expected with probability b. A signal fires with probability d if so, else c."""

    b: Array
    c: Array
    d: Array
    maximising: bool
    """Whether DOTS is said whenever the belief q is above ½, or with probability q."""


def _log(chances: Array, log_zero: float) -> Array:
    return np.log(chances, out=np.full(chances.shape, log_zero), where=chances > 0)


def signals(present: Array, b: Array, c: Array, d: Array) -> tuple[Array, Array]:
    """For a signal of 1, then 0: its probability, and the log odds of dots that it leaves.

    The measurement then adds its log evidence. `present` is (stimulus, 1) and the others
    (setting, 1). The results are (setting, stimulus, signal) and (setting, signal).
    """
    chances = np.array([[d, c], [1 - d, 1 - c]])[..., 0].transpose(1, 2, 0)
    with_dots, without = _log(chances, _IMPOSSIBLE)
    # Where q is 0/0, an observer who was certain beforehand stays so.
    expected, unexpected = _log(np.array([b, 1 - b]), 2 * _IMPOSSIBLE)
    log_odds = (expected - unexpected) + (with_dots - without)
    return np.where(present, *chances[:, :, None]), log_odds
