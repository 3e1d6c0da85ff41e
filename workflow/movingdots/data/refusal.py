"""Refusals of trials that have been read already, which still say where each one stood."""

import pandas as pd

from movingdots.config import Settings
from movingdots.errors import InputError


def their_name(column: str, settings: Settings) -> str:
    return str(settings["columns"].get(column) or column)


def refuse_trials(trials: pd.DataFrame, column: str, problem: str) -> None:
    """Stops at the first of these trials, if there is one."""
    if len(trials):
        first = trials.iloc[0]
        raise InputError(
            f"{first['file']}, row {first['row']}, column {column!r}: "
            f"participant {first['participant']!r} {problem}"
        )
