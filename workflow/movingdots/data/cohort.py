"""A whole cohort: its trials and its participants."""

from typing import NamedTuple

import pandas as pd

from movingdots.config import Settings
from movingdots.data.consistency import check_consistency
from movingdots.data.labels import natural_order
from movingdots.data.participants import Participants, read_participants
from movingdots.data.sources import trial_files
from movingdots.data.trial_file import read_trial_file
from movingdots.data.trials import COLUMNS


class Cohort(NamedTuple):
    trials: pd.DataFrame
    """See `movingdots.data.trials`."""
    participants: Participants
    simulated: bool
    """Whether any row has 'simulated' in a column named 'source'."""


def read_cohort(settings: Settings) -> Cohort:
    files = trial_files(settings["trials"], settings["participants"])
    trials = pd.concat(
        [read_trial_file(path, name, settings) for path, name in files.items()], ignore_index=True
    )
    check_consistency(trials, settings)
    people = sorted(trials["participant"].unique(), key=natural_order)
    trials["place"] = pd.Index(people).get_indexer(pd.Index(trials["participant"]))
    trials = trials.sort_values(["place", "order"], ignore_index=True)
    trials["trial"] = trials.groupby("place").cumcount() + 1

    design = settings["design"]
    late = trials["rt"] > (design["deadline"] or float("inf"))
    trials["answered"] = trials["estimate"].notna() & ~late
    said_dots = (trials["detected"] == 1) | bool(trials["detected"].isna().all())
    trials["seen"] = trials["answered"] & said_dots
    trials["frequent"] = trials["direction"].isin(design["frequent_directions"])
    trials["settled"] = trials["trial"] > design["burn_in"]
    return Cohort(
        trials[COLUMNS], read_participants(settings, people), bool(trials["simulated"].any())
    )
