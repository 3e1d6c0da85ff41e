"""What every format is turned into, and how a table is found in a file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.errors import InputError

TITLE_ROWS = 50


class Grid(NamedTuple):
    header: list[str]
    columns: list[Array]
    """Of text. There may be more of them than the header has names."""
    rows: Array
    """The number by which the user would find each row."""
    separator: str = ""
    lettered: bool = False
    """Whether the user knows the columns by a spreadsheet's letters."""


class Likeness(NamedTuple):
    """How much some names look like the header that is expected."""

    complete: bool
    """Whether they have all that such a table needs."""
    known: int


class Wanted(NamedTuple):
    likeness: Callable[[Iterable[str]], Likeness]
    table: str | None = None
    """The sheet or variable that the config names."""


def best_header(rows: Iterable[Sequence[str]], wanted: Wanted) -> tuple[Likeness, int, list[str]]:
    """The likeness, position and text of the first row that looks most like the header."""
    top = [(wanted.likeness(row), i, list(row)) for i, row in enumerate(islice(rows, TITLE_ROWS))]
    return max(top, key=lambda each: (each[0], any(each[2])), default=(Likeness(False, 0), 0, []))


def chosen_table(path: Path, tables: Mapping[str, Likeness], wanted: Wanted) -> str:
    """Never the likelier of two that would do, since that may be the practice."""
    if wanted.table is not None:
        if wanted.table not in tables:
            raise InputError(
                f"{path}: nothing in it is named {wanted.table!r}. Set 'table' in the config to "
                f"one of {', '.join(filter(None, tables))}."
            )
        return wanted.table
    best = max(tables.values())
    rivals = [name for name, each in tables.items() if each.complete or each == best]
    if best.known and len(rivals) > 1:
        names = " and ".join(repr(name) if name else "the top level" for name in rivals[:5])
        remedy = (
            f"Pick one in the config, as in table: {next(filter(None, rivals))}."
            if best.complete
            else "Keep one in each file."
        )
        raise InputError(f"{path}: {names} each hold such a table. {remedy}")
    return rivals[0]


def as_text(value: Any) -> str:
    """A stored value as it would be typed, so that the id 7 does not become 7.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    if isinstance(value, np.ndarray | list | tuple):
        values = list(map(as_text, value.flat if isinstance(value, np.ndarray) else value))
        return values[0] if len(values) == 1 else f"[{', '.join(values)}]"
    return "null" if value is None else str(value).removesuffix(" 00:00:00")  # a date alone


def texts(values: Iterable[Any]) -> Array:
    return np.array(list(map(as_text, values)), object)


def frame_grid(frame: pd.DataFrame, first_row: int = 0) -> Grid:
    frame = frame.reset_index([name for name in frame.index.names if name and name not in frame])
    columns = [np.where(column.isna(), "", texts(column.tolist())) for _, column in frame.items()]
    return Grid(list(map(str, frame.columns)), columns, np.arange(len(frame)) + first_row)
