"""The design of Karvelis et al. (2018)."""

import numpy as np

from movingdots.circular import Array
from movingdots.data.sitting import Design

PAPER = Design(tuple(map(float, range(-64, 65, 16))), (-32.0, 32.0))
RUN_LENGTH = 567
HIGH_CONTRAST_TRIALS = 67


def schedule(rng: np.random.Generator) -> tuple[Array, Array]:
    """The condition and direction of each trial of one run, in random order."""
    other = [direction for direction in PAPER.directions if direction not in PAPER.frequent]
    frequent = rng.permutation(PAPER.frequent)  # 173 is odd, so one side gets one more
    directions = {
        "none": np.full(167, np.nan),
        "staircase_4_1": np.append(np.resize(frequent, 173), np.repeat(other, 10)),
        "staircase_2_1": np.repeat(PAPER.directions, 10),
        "high": np.append(np.resize(frequent, 34), rng.uniform(-180, 180, 33).round(1)),
    }
    condition = np.repeat(list(directions), [len(each) for each in directions.values()])
    order = rng.permutation(RUN_LENGTH)
    return condition[order], np.concatenate(list(directions.values()))[order]


def low_contrast_directions(count: int, rng: np.random.Generator, no_stimulus: int = 0) -> Array:
    """`count` directions in the two staircases' proportions and NaN for no stimulus, shuffled."""
    condition, direction = schedule(rng)
    ordered = np.sort(direction[np.char.startswith(condition, "staircase")])
    shown = ordered[((np.arange(count) + rng.random()) * len(ordered) / count).astype(int)]
    return rng.spawn(1)[0].permutation(np.append(shown, np.full(no_stimulus, np.nan)))
