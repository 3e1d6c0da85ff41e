"""Refusals of trials that have been read already, which still say where each one stood."""

from collections.abc import Callable

import pandas as pd

from movingdots.circular import Array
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


def refuse_values(
    trials: pd.DataFrame,
    wrong: Array | pd.Series,
    role: str,
    settings: Settings,
    problem: str | Callable[[float, str], str],
) -> None:
    """Stops at the first wrong number, if any. `problem` follows it, or is made from it."""
    if wrong.any():
        first, column = trials.iloc[int(wrong.argmax())], their_name(role, settings)
        said = problem if isinstance(problem, str) else problem(first[role], column)
        raise InputError(
            f"{first['file']}, row {first['row']}, column {column!r}: '{first[role]:.10g}' {said}"
        )
