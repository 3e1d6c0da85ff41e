"""Puts visits, runs and trials in the order in which they took place."""

import re

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.data.labels import natural_order
from movingdots.data.levels import in_order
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
    keys = keys_of(trials)
    labels = list(trials["run"].unique())
    if _is_numbered(labels):
        places = _places(trials["run"], in_order(labels))
    else:  # named blocks may come in another order for each person
        places = trials.groupby([*keys, "run"], sort=False).ngroup().to_numpy()
    # Trial numbers that go on through the runs say more than the runs' names do.
    restarts = trials.duplicated([*keys, "order"]) | ~trials["numbered"]
    return np.where(restarts.groupby([trials[key] for key in keys]).transform("any"), places, 0)


def chronological(trials: pd.DataFrame) -> Array:
    """The positions that sort the rows by participant, visit, run and trial."""
    people = sorted(trials["participant"].unique(), key=natural_order)
    ranks = [_places(trials["participant"], people)]
    if "visit" in trials:
        ranks.append(_places(trials["visit"], visits_in_order(trials)))
    if "run" in trials:
        ranks.append(_run_places(trials))
    return np.lexsort([trials["order"], *reversed(ranks)])
