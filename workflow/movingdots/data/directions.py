"""The directions shown: a designed few or a continuum, and whether they fit the config."""

import numpy as np
import pandas as pd

from movingdots.circular import Array, wrap
from movingdots.config import Settings
from movingdots.data.refusal import refuse_trials, their_name
from movingdots.data.trials import LOW_CONTRAST, low_contrast

# With more than this many, or with few of them shown twice, directions count as continuous.
_MOST_DIRECTIONS = 72
_FEW_DIRECTIONS = 24


def snapped(directions: Array, period: float = 360) -> Array:
    """Directions as they were designed: 31.999999, or 0.559 rad, is 32."""
    quarter = np.round(directions * 4) / 4
    nearest = np.where(np.abs(directions - quarter) < 0.06, quarter, np.round(directions, 2))
    return np.round(wrap(nearest, period), 2) + 0.0


def _is_continuous(distinct: pd.Series | int, shown: pd.Series | int) -> pd.Series | bool:
    return (distinct > _MOST_DIRECTIONS) | ((distinct > _FEW_DIRECTIONS) & (2 * distinct > shown))


def _bin_of(directions: Array, design: Settings) -> Array:
    """The centre of each one's bin. One bin is centred on the reference."""
    width = design["period"] / design["bins"]
    place = np.floor(directions / width + 0.5) % design["bins"]
    return np.round(wrap(np.round(place * width, 6), design["period"]), 2) + 0.0


def bin_centres(design: Settings) -> list[float]:
    centres = np.arange(design["bins"]) * design["period"] / design["bins"]
    return sorted(_bin_of(centres, design).tolist())


def _check_frequent(low: pd.DataFrame, column: str, frequent: list[float]) -> None:
    """`bin` holds the values to count, of which those in `frequent` should be the commonest."""
    counts = low.groupby(["participant", "bin"]).size()
    at_frequent = counts.where(counts.index.get_level_values(1).isin(frequent), 0)
    most, most_frequent = (c.groupby("participant").max() for c in (counts, at_frequent))
    none_at_all = (most_frequent == 0) & (counts.groupby("participant").sum() >= 30)
    astray = most.index[none_at_all | (most > 2 * most_frequent + 10)]
    if len(astray):
        commonest = counts.loc[astray[0]].idxmax()
        refuse_trials(
            low[(low["participant"] == astray[0]) & (low["bin"] == commonest)],
            column,
            f"was shown {commonest:g}° most, but the frequent directions are "
            f"{', '.join(f'{d:g}°' for d in frequent)}. Name the reference angle's column "
            "(columns: {reference: ...}), or set design: {frequent_directions: ...}, "
            "which is [] if no direction is favoured.",
        )


def _check_rounding(low: pd.DataFrame, column: str) -> None:
    totals = low["bin"].value_counts().sort_index()
    for close in np.flatnonzero(np.diff(totals.index) < 1):
        pair = totals.iloc[close : close + 2]
        shown = low[low["bin"].isin(pair.index)].groupby("participant")["bin"].nunique()
        if shown.min() == 2 and not np.any(pair.index.to_numpy() % 0.25):
            continue  # a fine design: round numbers, and everyone saw both
        rarer = pair.idxmin()
        refuse_trials(
            low[low["bin"] == rarer],
            column,
            f"was shown {rarer:g}°, which may be a rounded form of another direction "
            "less than 1° away. Save directions and references with more decimals.",
        )


def with_bins(trials: pd.DataFrame, settings: Settings) -> tuple[pd.DataFrame, bool]:
    """Adds `bin` and `frequent`, and says whether the directions are continuous."""
    design, column = settings["design"], their_name("direction", settings)
    period, frequent = design["period"], design["frequent_directions"]
    shown = trials["direction"].to_numpy()
    trials = trials.assign(bin=snapped(shown, period))
    low = low_contrast(trials)
    if frequent:
        # Without their references, people with a few directions each would pass for a continuum.
        own = low.groupby("participant")["bin"]
        few = ~_is_continuous(own.transform("nunique"), own.transform("size"))
        _check_frequent(low[np.asarray(few)], column, frequent)
    if not _is_continuous(low["bin"].nunique(), len(low)):
        _check_rounding(low, column)
        designed = trials["bin"].where(trials["condition"].isin(LOW_CONTRAST), shown)
        return trials.assign(direction=designed, frequent=designed.isin(frequent)), False
    distance = np.abs(wrap(shown[:, None] - np.array(frequent), period))
    near = (distance <= period / design["bins"] / 2).any(axis=1)
    return trials.assign(bin=_bin_of(shown, design), frequent=near), True
