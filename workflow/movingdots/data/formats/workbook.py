"""Excel and OpenDocument spreadsheets."""

from pathlib import Path
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, CellError

from movingdots.data.formats.grid import Grid, Wanted, as_text, best_header, chosen_table


def _text(cell: Any) -> str:
    """An error such as #REF! stays what it shows, and does not pass for an empty cell."""
    return cell.value if isinstance(cell, CellError) else as_text(cell)


def read_workbook(path: Path, wanted: Wanted) -> Grid:
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for name in book.sheet_names
        }
    headers = {
        name: best_header((list(map(_text, row)) for row in rows), wanted)
        for name, rows in sheets.items()
    }
    name = chosen_table(path, {name: found[0] for name, found in headers.items()}, wanted)
    _, position, header = headers[name]
    rows = sheets[name][position + 1 :]
    columns = [np.array([_text(row[i]) for row in rows], object) for i in range(len(header))]
    return Grid(header, columns, np.arange(len(rows)) + position + 2, lettered=True)
