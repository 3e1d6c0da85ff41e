"""A whole cohort: its trials and its participants."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from movingdots.circular import Array, wrap
from movingdots.config import Settings
from movingdots.data.consistency import check_consistency
from movingdots.data.copies import check_copies
from movingdots.data.directions import with_bins
from movingdots.data.levels import by_columns, check_by_column, one_spelling
from movingdots.data.merged_visits import check_merged_visits
from movingdots.data.order import chronological, visits_in_order
from movingdots.data.participants import Participants, read_participants
from movingdots.data.selection import check_keep
from movingdots.data.sources import trial_files
from movingdots.data.trial_file import TrialFile, read_trial_file
from movingdots.data.trials import COLUMNS, keys_of, low_contrast, settled
from movingdots.data.units import in_our_units
from movingdots.errors import InputError


class Cohort(NamedTuple):
    trials: pd.DataFrame
    """See `movingdots.data.trials`."""
    columns: pd.DataFrame
    """The user's own columns as text, row for row."""
    participants: Participants
    visits: list[str]
    continuous: bool
    dropped: pd.DataFrame
    """How many `rows` of each `participant` are no trials of the cohort, for each `reason`."""
    simulated: bool
    """Whether any row has 'simulated' in a column named 'source'."""

    @property
    def people(self) -> list[str]:
        return list(self.participants.table.index)


def _stacked(parts: list[dict[str, Array]], lengths: list[int]) -> pd.DataFrame:
    """One under another, with NaN where a part lacks a column."""
    columns = {}
    for name in dict.fromkeys(name for part in parts for name in part):
        pieces = [
            part[name] if name in part else np.full(length, np.nan, object)
            for part, length in zip(parts, lengths, strict=True)
        ]
        joined = np.concatenate(pieces)
        columns[name] = pd.Series(joined, dtype=joined.dtype)
    return pd.DataFrame(columns, index=range(sum(lengths)))


def _joined(files: list[TrialFile], source: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The trials, and the user's own columns."""
    filled = [file for file in files if len(file.trials["row"])]
    if not filled:
        raise InputError(
            f"{source}: no trials. Check the file, and 'keep' and 'conditions' in the config."
        )
    lengths = [len(file.trials["row"]) for file in filled]
    trials = _stacked([file.trials for file in filled], lengths)
    for role in filter(trials.__contains__, ("visit", "run")):
        if (without := trials[role].isna()).any():
            raise InputError(
                f"{trials['file'][without].iloc[0]}: no column {role!r}, which other files have. "
                f"Add it, or ignore theirs with columns: {{{role}: null}}."
            )
        trials[role] = one_spelling(trials[role].to_numpy())
    labels = [name for name in ("participant", "visit", "condition") if name in trials]
    return trials.astype(dict.fromkeys(labels, str)), _stacked([f.columns for f in filled], lengths)


def _with_outcomes(trials: pd.DataFrame, design: Settings) -> pd.DataFrame:
    place = trials.groupby(keys_of(trials)).cumcount() + 1
    answered = trials["estimate"].notna() & ~(trials["rt"] > (design["deadline"] or float("inf")))
    said_dots = (trials["detected"] == 1) | bool(trials["detected"].isna().all())
    return trials.assign(
        trial=place,
        error=wrap(trials["estimate"] - trials["direction"], design["period"]),
        answered=answered,
        seen=answered & said_dots,
        settled=place > design["burn_in"],
    )


def read_cohort(
    settings: Settings,
    trial_frame: pd.DataFrame | None = None,
    participant_frame: pd.DataFrame | None = None,
) -> Cohort:
    """A data frame stands in for the files of its kind."""
    source = settings["trials"]
    paths = (
        trial_files(source, settings["participants"]) if trial_frame is None else {Path(source): {}}
    )
    files = [read_trial_file(path, labels, settings, trial_frame) for path, labels in paths.items()]
    check_keep([file.offered for file in files], settings)
    dropped = [(*why, count) for file in files for why, count in file.dropped.items()]
    trials, columns = _joined(files, source)
    del files
    trials = in_our_units(trials, settings)
    check_consistency(trials, settings)
    visits, order = visits_in_order(trials), chronological(trials)
    trials, columns = (table.iloc[order].reset_index(drop=True) for table in (trials, columns))
    trials, continuous = with_bins(trials, settings)
    trials = _with_outcomes(trials, settings["design"])
    check_copies(trials, settings)
    check_merged_visits(trials, columns, settings)
    for name in by_columns(settings):
        columns[name] = one_spelling(columns[name].to_numpy())
        scored = settled(low_contrast(trials))
        check_by_column(scored, columns[name][scored.index], name)
    return Cohort(
        trials[[name for name in COLUMNS if name in trials]],
        columns,
        read_participants(settings, list(trials["participant"].unique()), participant_frame),
        visits,
        continuous,
        pd.DataFrame(dropped, columns=["participant", "reason", "rows"]),
        bool(trials["simulated"].any()),
    )
