"""Turns a text, spreadsheet, MATLAB or JSON file into a grid of text."""

import json
from pathlib import Path

import pandas as pd

from movingdots.data import limits
from movingdots.data.formats.delimited import read_delimited
from movingdots.data.formats.grid import Grid, Wanted, frame_grid
from movingdots.data.formats.matlab import read_matlab
from movingdots.data.formats.workbook import read_workbook
from movingdots.errors import InputError


def _read_json(path: Path, wanted: Wanted) -> Grid:
    return frame_grid(pd.DataFrame(json.loads(path.read_bytes()), dtype=object), first_row=1)


_READERS = {
    ".mat": (read_matlab, "Save it again with save(..., '-v7')."),
    ".json": (_read_json, "It should be a list with an object for each trial."),
    **dict.fromkeys(
        (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
        (read_workbook, "Save it again as .xlsx or CSV."),
    ),
}


def read_grid(path: Path, wanted: Wanted) -> Grid:
    default = (read_delimited, "Check its quotation marks and separators.")
    reader, remedy = _READERS.get(path.suffix.lower(), default)
    try:
        grid = reader(path, wanted)
    except InputError:
        raise
    except Exception as error:  # each format's library has errors of its own
        raise InputError(f"{path}: cannot be read ({str(error).strip()}). {remedy}") from None
    if len(grid.rows) > limits.MAX_TRIALS:
        raise InputError(
            f"{path}: above the limit of {limits.MAX_TRIALS:,} rows. Split the cohort."
        )
    return grid
