"""Writes and reads a run's CSV tables."""

from pathlib import Path

import pandas as pd

# Users' own words, which stay text however much they look like numbers.
_TEXT = (
    "participant",
    "trait",
    "per",
    "grouping",
    "group",
    "group_1",
    "group_2",
    "split",
    "level",
    "reason",
    "criteria",
    "on_bound",
    "skipped",
    "visit",
    "baseline",
    "flag",
    "flags",
    "measure",
    "condition",
    "focus",
    "adjusted_for",
)


def write_table(table: pd.DataFrame, path: Path | str, simulated: bool) -> None:
    labelled = table.assign(source="simulated") if simulated else table
    labelled.to_csv(path, index=False, lineterminator="\n")


def read_table(path: Path | str) -> pd.DataFrame:
    """Keeps ids such as 007 and NA as they are."""
    text = dict.fromkeys(_TEXT, str)
    table = pd.read_csv(path, dtype=text, keep_default_na=False, na_values=[""])
    return table.drop(columns="source", errors="ignore")


def rows_where(table: pd.DataFrame, **wanted: object) -> pd.DataFrame:
    """Those whose columns have these values. None, as for a study with no visits, allows any."""
    for column, value in wanted.items():
        table = table if value is None else table[table[column] == value]
    return table
