"""Puts visits, runs and trials in the order in which they took place."""

import re

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.data.labels import natural_order
from movingdots.data.levels import in_order
from movingdots.data.refusal import refuse_trials
from movingdots.data.trials import keys_of

_EARLIEST = re.compile(r"pre|base|before|screen|test$", re.IGNORECASE)


def _is_numbered(labels: list[str]) -> bool:
    """Whether they differ only in their numbers, as run-2 and run-10 do."""
    return len({re.sub(r"[\d.]+", "", label).casefold() for label in labels}) <= 1


def visits_in_order(trials: pd.DataFrame) -> list[str]:
    """By their numbers; or else as they first appear, with a name such as 'pre' first."""
    labels = list(trials["visit"].unique()) if "visit" in trials else []
    earliest = in_order(filter(_EARLIEST.match, labels))
    later = [label for label in labels if label not in earliest]
    return earliest + (in_order(later) if _is_numbered(later) else later)


def _places(column: pd.Series, labels: list[str]) -> Array:
    return pd.Index(labels).get_indexer(pd.Index(column))


def _run_places(trials: pd.DataFrame) -> Array:
    """Runs decide only where trial numbers, or else the rows of one file, cannot."""
    keys, labels = keys_of(trials), list(trials["run"].unique())
    sittings = trials.groupby(keys, sort=False).ngroup()
    in_pieces = trials["file"].groupby(sittings).transform("nunique") > 1
    restarts = trials.duplicated([*keys, "order"]) | (in_pieces & ~trials["numbered"])
    restarts = restarts.groupby(sittings).transform("any")
    if _is_numbered(labels) or max(map(len, labels)) == 1:
        return np.where(restarts, _places(trials["run"], in_order(labels)), 0)
    refuse_trials(
        trials[restarts & in_pieces],
        "run",
        f"has runs in several files, whose names ({', '.join(labels[:5])}) do not say which came "
        "first. Number them.",
    )
    # Named blocks may come in another order for each person.
    return np.where(restarts, trials.groupby([*keys, "run"], sort=False).ngroup(), 0)


def chronological(trials: pd.DataFrame) -> Array:
    """The positions that sort the rows by participant, visit, run and trial."""
    people = sorted(trials["participant"].unique(), key=natural_order)
    ranks = [_places(trials["participant"], people)]
    if "visit" in trials:
        ranks.append(_places(trials["visit"], visits_in_order(trials)))
    if "run" in trials:
        ranks.append(_run_places(trials))
    return np.lexsort([trials["order"].to_numpy(), *reversed(ranks)])
