"""How much global search a fit gets: little at first, and more while there are signs of need."""

from typing import NamedTuple

import numpy as np

from movingdots.fitting.multistart import Peak

SAME_HEIGHT, RIVAL_GAP = 0.005, 8

# In log-likelihood for each estimate: responses with an SD of 25°, and of 40°.
SCATTERED, DIFFUSE = -0.6, -1
EFFORT_IF_SCATTERED = 2
"""For a rugged model."""


def least_starts(per_estimate: float, rugged: bool) -> int:
    """The share that is spent in any case. Such maxima give no sign of each other."""
    return 10 if rugged and per_estimate < DIFFUSE else 4 if per_estimate < SCATTERED else 1


class Round(NamedTuple):
    starts: int
    """Its share of them."""
    gap: float = SAME_HEIGHT
    """How near the top a new peak must come to call for the next round."""

    def brought_news(self, peaks: list[Peak], known: int) -> bool:
        """Whether there is such a peak after the first `known`, or else beside the highest."""
        heights = np.array([peak.height for peak in peaks])
        old, new = (heights[:known], heights[known:]) if known else (heights.max()[None], heights)
        distinct = np.abs(new[:, None] - old).min(axis=1) > SAME_HEIGHT
        return bool((distinct & (new > heights.max() - self.gap)).any())


USUAL = (Round(1, RIVAL_GAP), Round(3), Round(6), Round(10))
RUGGED = (Round(1, RIVAL_GAP), Round(3, 2), Round(6, 0.5), Round(10))
"""Near misses too are a sign of more to find."""
CROWDED = (Round(1), Round(5))
"""For each of several forms of a model that has rival peaks on any data, so that they are no
sign of anything. Another form finds more than another round does."""
