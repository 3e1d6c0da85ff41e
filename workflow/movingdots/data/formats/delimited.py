"""CSV and TSV, as Excel and experiment software write them."""

import csv
import io
import re
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from charset_normalizer import from_path

from movingdots.data import limits
from movingdots.data.formats.grid import TITLE_ROWS, Grid, Wanted, best_header
from movingdots.errors import InputError

# What Excel writes, the strictest first: a few accents are too little to rank encodings by.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SPARE_COLUMNS = 8
_LONGEST_HEADER = 100_000


def _stray_quote(path: Path, row: int) -> InputError:
    return InputError(
        f'{path}, row {row}: a quotation mark (") opens a cell that swallows the rows below it. '
        "Remove the mark, or close it on the same row."
    )


def _holds_rows(cell: str, separator: str, header: str) -> bool:
    """Whether a cell's lines have the header's count of separators, as lines of prose do not."""
    if f"{separator} " not in header:
        cell = cell.replace(f"{separator} ", "")
    counts = [line.count(separator) for line in cell.split("\n") if line]
    each = header.count(separator)
    return sum(counts) == cell.count("\n") * each or 2 * counts.count(each) > len(counts)


def _refuse_swallowed_rows(path: Path, grid: Grid, header: str) -> None:
    for column in grid.columns:
        for cell in pd.unique(column):
            if "\n" in cell and _holds_rows(cell, grid.separator, header):
                raise _stray_quote(path, grid.rows[(column == cell).argmax()])


def _header(top: list[str], wanted: Wanted) -> tuple[str, int, list[str]]:
    """Its separator, position and names. Most files have it on their first line."""
    for lines in (top[:1], top):
        headers = {
            separator: best_header(
                (next(csv.reader([x], delimiter=separator, skipinitialspace=True)) for x in lines),
                wanted,
            )
            for separator in ",;\t|"
        }
        separator = max(headers, key=lambda each: (headers[each][0], len(headers[each][2])))
        if headers[separator][0].complete:
            break
    return separator, *headers[separator][1:]


def read_delimited(path: Path, wanted: Wanted) -> Grid:
    readings = from_path(
        path, cp_isolation=_ENCODINGS, threshold=np.inf, preemptive_behaviour=False
    )
    decoded = min(readings, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if decoded is None:
        raise InputError(f"{path}: not text in an encoding that we know. Save it as 'CSV UTF-8'.")
    text = str(decoded).replace("\r\n", "\n").replace("\r", "\n").encode()
    file = io.BytesIO(text)
    lines = list(islice(file, TITLE_ROWS))
    top = [line.decode()[:_LONGEST_HEADER] for line in lines]
    separator, position, header = _header(top, wanted)
    file.seek(sum(map(len, lines[:position])))
    try:
        cells = pd.read_csv(
            file,
            sep=separator,
            names=range(len(header) + _SPARE_COLUMNS),
            index_col=False,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            nrows=limits.MAX_TRIALS + 2,
        ).to_numpy()[1:]
    except pd.errors.ParserError as error:
        if unclosed := re.search(r"EOF inside string starting at row (\d+)", str(error)):
            raise _stray_quote(path, int(unclosed[1]) + position + 1) from None
        raise
    grid = Grid(header, list(cells.T), np.arange(len(cells)) + position + 2, separator)
    if text.count(b"\n") > position + len(cells) + text.endswith(b"\n"):
        _refuse_swallowed_rows(path, grid, top[position])
    return grid
