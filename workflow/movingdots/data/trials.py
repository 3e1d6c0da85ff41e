"""The table of trials that every analysis reads, and its standard selections."""

import pandas as pd

from movingdots.circular import Array, wrap

STAIRCASES = ("staircase_2_1", "staircase_4_1")
LOW_CONTRAST = (*STAIRCASES, "low")
CONDITIONS = ("none", *LOW_CONTRAST, "high")

COLUMNS = [
    "participant",
    "trial",  # 1, 2, … for each participant
    "condition",
    "direction",  # degrees from the reference; NaN with no stimulus
    "estimate",  # likewise; NaN with no response
    "detected",
    "rt",  # seconds
    "contrast",
    "answered",  # an estimate was given in time
    "seen",  # answered, and the answer was DOTS
    "frequent",  # at one of the frequent directions
    "settled",  # after the burn-in
]


def low_contrast(trials: pd.DataFrame) -> pd.DataFrame:
    return trials[trials["condition"].isin(LOW_CONTRAST)]


def high_contrast(trials: pd.DataFrame) -> pd.DataFrame:
    return trials[trials["condition"] == "high"]


def no_stimulus(trials: pd.DataFrame) -> pd.DataFrame:
    return trials[trials["condition"] == "none"]


def settled(trials: pd.DataFrame) -> pd.DataFrame:
    return trials[trials["settled"]]


def seen(trials: pd.DataFrame) -> pd.DataFrame:
    return trials[trials["seen"]]


def errors(trials: pd.DataFrame) -> Array:
    """Estimate minus direction, in degrees from −180 to 180."""
    return wrap(trials["estimate"].to_numpy() - trials["direction"].to_numpy(), 360)
