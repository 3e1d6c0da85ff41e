"""Checks that need all of a cohort's trials at once."""

import numpy as np
import pandas as pd

from movingdots.config import Settings
from movingdots.data import limits
from movingdots.data.trials import low_contrast
from movingdots.errors import InputError

# So many identical responses in a row are a pasted block, never a coincidence.
_REPEATED_RUN = 12


def _refuse(trials: pd.DataFrame, column: str, problem: str) -> None:
    """Stops at the first of these trials, if there is one."""
    if len(trials):
        first = trials.iloc[0]
        raise InputError(
            f"{first['file']}, row {first['row']}, column {column!r}: "
            f"participant {first['participant']!r} {problem}"
        )


def _check_size(trials: pd.DataFrame, source: str) -> None:
    counts = trials["participant"].value_counts()
    for count, limit, what in [
        (len(counts), limits.MAX_PARTICIPANTS, "participants"),
        (len(trials), limits.MAX_TRIALS, "trials"),
        (counts.max(), limits.MAX_TRIALS_EACH, "trials for one participant"),
    ]:
        if count > limit:
            raise InputError(
                f"{source}: {count:,} {what}, above the limit of {limit:,}. "
                "Check the participant column, or select fewer rows with 'keep'."
            )


def _check_ids(trials: pd.DataFrame, column: str) -> None:
    people = trials.drop_duplicates(["participant", "file"])
    _refuse(
        people[people["participant"].duplicated()],
        column,
        "has trials in an earlier file too. Join the two, or move one away.",
    )
    _refuse(
        people[people["participant"].str.casefold().duplicated()],
        column,
        "differs from another id only in letter case. Use one spelling, or distinct ids.",
    )


def _check_duplicates(trials: pd.DataFrame, column: str) -> None:
    _refuse(
        trials[trials.duplicated(["participant", "order"])],
        column,
        "has this trial number twice. Remove the duplicate; if numbers restart in each block, "
        "set columns: {trial: null} to use the order of the rows.",
    )
    answered = trials.dropna(subset="estimate").sort_values("participant", kind="stable")
    if len(answered) > _REPEATED_RUN:
        content = answered[["participant", "condition", "direction", "estimate", "rt"]]
        hashes = pd.util.hash_pandas_object(content, index=False).to_numpy()
        runs = np.lib.stride_tricks.sliding_window_view(hashes, _REPEATED_RUN)
        weights = np.arange(1, 2 * _REPEATED_RUN, 2, dtype=np.uint64) ** 7
        # Someone who leaves the bar alone repeats themselves honestly.
        estimates = np.lib.stride_tricks.sliding_window_view(answered["estimate"], _REPEATED_RUN)
        repeated = pd.Series(runs @ weights).duplicated() & (np.ptp(estimates, axis=1) > 0)
        _refuse(
            answered.iloc[np.flatnonzero(repeated)],
            column,
            "has duplicate trials from here on: they repeat earlier rows. Remove the copy.",
        )


def _check_directions(trials: pd.DataFrame, column: str, frequent: list[float]) -> None:
    low = low_contrast(trials)
    counts = low.groupby(["participant", "direction"]).size()
    at_frequent = counts.where(counts.index.get_level_values(1).isin(frequent), 0)
    most, most_frequent = (c.groupby("participant").max() for c in (counts, at_frequent))
    none_at_all = (most_frequent == 0) & (counts.groupby("participant").sum() >= 30)
    astray = most.index[none_at_all | (most > 2 * most_frequent + 10)]
    if len(astray):
        commonest = counts.loc[astray[0]].idxmax()
        _refuse(
            low[(low["participant"] == astray[0]) & (low["direction"] == commonest)],
            column,
            f"was shown {commonest:g}° most, but the frequent directions are "
            f"{', '.join(f'{d:g}°' for d in frequent)}. Name the reference angle's column "
            "(columns: {reference: ...}), or set design: {frequent_directions: ...}.",
        )
    totals = low["direction"].value_counts().sort_index()
    if len(totals) > limits.MAX_DIRECTIONS:
        _refuse(
            low[low["direction"] == totals.idxmin()],
            column,
            f"has one of {len(totals)} distinct low-contrast directions, above the limit of "
            f"{limits.MAX_DIRECTIONS}. Check the reference angle, or bin the directions.",
        )
    for close in np.flatnonzero(np.diff(totals.index) < 1):
        pair = totals.iloc[close : close + 2]
        _refuse(
            low[low["direction"] == pair.idxmin()],
            column,
            f"was shown {pair.idxmin():g}°, which may be a rounded form of another direction "
            "less than 1° away. Save directions and references with more decimals.",
        )


def _check_answers(trials: pd.DataFrame, column: str) -> None:
    responded = trials.dropna(subset="estimate")
    has_answers = responded.groupby("participant")["detected"].transform("count") > 0
    if has_answers.any():
        _refuse(
            responded[~has_answers],
            column,
            "has no detection answers, but others do. Add them, or set columns: {detected: null}.",
        )


def check_consistency(trials: pd.DataFrame, settings: Settings) -> None:
    def theirs(name: str) -> str:
        return str(settings["columns"].get(name) or name)

    _check_size(trials, settings["trials"])
    _check_ids(trials, theirs("participant"))
    _check_duplicates(trials, theirs("trial"))
    _check_directions(trials, theirs("direction"), settings["design"]["frequent_directions"])
    _check_answers(trials, theirs("detected"))
