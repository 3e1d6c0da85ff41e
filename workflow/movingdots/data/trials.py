"""The table of trials that every analysis reads, and its standard selections."""

import pandas as pd

STAIRCASES = ("staircase_2_1", "staircase_4_1")
LOW_CONTRAST = (*STAIRCASES, "low")
CONDITIONS = ("none", *LOW_CONTRAST, "high")

COLUMNS = [
    "participant",
    "visit",  # only if the cohort has visits
    "trial",  # 1, 2, … through each sitting
    "condition",
    "direction",  # degrees from the reference; NaN with no stimulus
    "estimate",  # likewise; NaN with no response
    "error",  # estimate minus direction, within half a period
    "reference",
    "bin",  # the direction, or the centre of its bin if directions are continuous
    "detected",
    "rt",  # seconds
    "contrast",
    "answered",  # an estimate was given in time
    "seen",  # answered, and the answer was DOTS
    "frequent",  # at one of the frequent directions
    "settled",  # after the burn-in
]


def keys_of(trials: pd.DataFrame) -> list[str]:
    """The columns that name a sitting."""
    return ["participant", "visit"] if "visit" in trials else ["participant"]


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
