"""Checks that need all of a cohort's trials at once."""

import pandas as pd

from movingdots.config import Settings
from movingdots.data import limits
from movingdots.data.refusal import refuse_trials, their_name
from movingdots.data.trials import keys_of
from movingdots.errors import InputError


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
    place = [*keys_of(trials), *["run"] * ("run" in trials)]
    files = trials.drop_duplicates([*place, "file"])
    refuse_trials(
        files[files.duplicated(place)],
        column,
        "has trials in an earlier file too. If the files are separate visits, put {visit} in the "
        "'trials' path or give them a 'visit' column. If they continue one sitting, use {run} or "
        "a 'run' column. If one is a false start, move it away.",
    )
    people = files.drop_duplicates("participant")
    refuse_trials(
        people[people["participant"].str.casefold().duplicated()],
        column,
        "differs from another id only in letter case. Use one spelling, or distinct ids.",
    )


def _check_duplicates(trials: pd.DataFrame, column: str) -> None:
    refuse_trials(
        trials[trials.duplicated([*keys_of(trials), *["run"] * ("run" in trials), "order"])],
        column,
        "has this trial number twice. If it is a second visit, name the column that says so "
        "(columns: {visit: ...}). If numbers restart in each block of one sitting, name that "
        "column (columns: {run: ...}). Otherwise remove the duplicate.",
    )


def _check_answers(trials: pd.DataFrame, column: str) -> None:
    responded = trials.dropna(subset="estimate")
    has_answers = responded.groupby(keys_of(trials))["detected"].transform("count") > 0
    if has_answers.any():
        refuse_trials(
            responded[~has_answers],
            column,
            "has no detection answers, but others do. Add them, or set columns: {detected: null}.",
        )


def check_consistency(trials: pd.DataFrame, settings: Settings) -> None:
    _check_size(trials, settings["trials"])
    _check_ids(trials, their_name("participant", settings))
    _check_duplicates(trials, their_name("trial", settings))
    _check_answers(trials, their_name("detected", settings))
