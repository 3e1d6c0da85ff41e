"""Turns a CSV, TSV, spreadsheet or MATLAB file into a grid of text."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from movingdots.data import limits
from movingdots.errors import InputError

HeaderScore = Callable[[Sequence[str]], int]
"""How many of the expected column names a row holds."""

_TITLE_ROWS = 50
_SPARE_COLUMNS = 8


class Grid(NamedTuple):
    header: list[str]
    cells: pd.DataFrame
    """Columns by position, and rows by the number that a spreadsheet shows."""
    separator: str = ""


def _best_header(rows: Iterable[Sequence[str]], score: HeaderScore) -> tuple[int, int, list[str]]:
    """The score, position and text of the first row that looks most like the header."""
    scored = [(score(row), i, list(row)) for i, row in enumerate(islice(rows, _TITLE_ROWS))]
    return max(scored, key=lambda each: (each[0], any(each[2])), default=(0, 0, []))


def _delimited(path: Path, score: HeaderScore) -> Grid:
    with path.open(encoding="utf-8-sig") as file:
        top = list(islice(file, _TITLE_ROWS))
    headers = {
        separator: _best_header(
            (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in top),
            score,
        )
        for separator in ",;\t|"
    }
    separator = max(headers, key=lambda each: (headers[each][0], len(headers[each][2])))
    _, position, header = headers[separator]
    width = len(header) + _SPARE_COLUMNS
    with path.open(encoding="utf-8-sig") as file:
        for _ in range(position):
            next(file)
        cells = pd.read_csv(
            file,
            sep=separator,
            names=range(width),
            index_col=False,
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            nrows=limits.MAX_TRIALS + 2,
        )
    cells.index += position + 1
    return Grid(header, cells.iloc[1:], separator)


def _as_text(value: Any) -> str:
    """A stored number as it would be typed, so that the id 7 does not become 7.0."""
    if isinstance(value, np.ndarray):
        return " ".join(map(_as_text, value.flat))
    return re.sub(r"\.0$", "", str(value)) if isinstance(value, float) else str(value)


def _spreadsheet(path: Path, score: HeaderScore) -> Grid:
    book = pd.read_excel(
        path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="calamine"
    )
    headers = {
        name: _best_header(sheet.head(_TITLE_ROWS).map(_as_text).to_numpy().tolist(), score)
        for name, sheet in book.items()
    }
    best = max(found[0] for found in headers.values())
    sheets = [name for name, found in headers.items() if found[0] == best]
    if best and len(sheets) > 1:
        raise InputError(
            f"{path}: the sheets {sheets[0]!r} and {sheets[1]!r} both hold such a table. "
            "Keep one table in each file."
        )
    _, position, header = headers[sheets[0]]
    cells = book[sheets[0]].iloc[position + 1 :].map(_as_text)
    cells.index += 1
    return Grid(header, cells)


def _matlab(path: Path, score: HeaderScore) -> Grid:
    from scipy.io import loadmat

    variables = {k: v for k, v in loadmat(path, simplify_cells=True).items() if k[0] != "_"}
    for struct in [value for value in variables.values() if isinstance(value, dict)]:
        variables |= struct
    arrays = {name: np.asarray(value) for name, value in variables.items()}
    lengths = {name: len(array) for name, array in arrays.items() if array.ndim == 1}
    named = {name: length for name, length in lengths.items() if score([name])}
    if len(set(named.values())) > 1:
        sizes = ", ".join(f"{name} has {length}" for name, length in named.items())
        raise InputError(f"{path}: the vectors differ in length ({sizes}). Save one value a trial.")
    rows = max((named or lengths).values(), default=0)
    columns = {
        name: [_as_text(value) for value in np.broadcast_to(array, rows).tolist()]
        for name, array in arrays.items()
        if array.shape in ((), (rows,)) and not isinstance(variables[name], dict)
    }
    cells = pd.DataFrame(dict(enumerate(columns.values())), index=range(1, rows + 1))
    return Grid(list(columns), cells)


_READERS = {
    ".mat": (_matlab, "Save plain vectors of equal length with save(..., '-v7')."),
    **dict.fromkeys((".xlsx", ".xls", ".ods"), (_spreadsheet, "Save it again as .xlsx or CSV.")),
}


def frame_grid(frame: pd.DataFrame) -> Grid:
    """Its rows are numbered by their position, from 0."""
    frame = frame.reset_index([name for name in frame.index.names if name and name not in frame])
    cells = {}
    for position, (_, column) in enumerate(frame.items()):
        codes, distinct = pd.factorize(
            column.map(_as_text, "ignore") if column.dtype == object else column
        )
        cells[position] = np.array([*map(_as_text, distinct.tolist()), ""], object)[codes]
    return Grid(list(map(str, frame.columns)), pd.DataFrame(cells))


def read_grid(path: Path, score: HeaderScore) -> Grid:
    default = (_delimited, "Check its quotation marks and separators.")
    reader, remedy = _READERS.get(path.suffix.lower(), default)
    try:
        grid = reader(path, score)
    except InputError:
        raise
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except Exception as error:  # each format's library has errors of its own
        raise InputError(f"{path}: cannot be read ({str(error).strip()}). {remedy}") from None
    if len(grid.cells) > limits.MAX_TRIALS:
        raise InputError(
            f"{path}: above the limit of {limits.MAX_TRIALS:,} rows. Split the cohort."
        )
    return grid
