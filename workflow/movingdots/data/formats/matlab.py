"""MATLAB files: vectors, structs, struct arrays, tables, strings and bare matrices."""

import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.data.formats.grid import Grid, Wanted, as_text, chosen_table, texts
from movingdots.errors import InputError

Place = tuple[str, ...]
"""The names that lead to a value, such as ("data", "rt")."""

# Stands in the cells, so that a column which is needed is refused and none vanishes.
_UNREADABLE = "<a MATLAB object: convert it with double() or cellstr()>"
# A larger matrix is an image or a trace, and no table.
_MOST_VARIABLES = 200


def _plain(value: Any) -> Any:
    """A struct as a dict, and an array without its axes of length 1."""
    if isinstance(value, pd.DataFrame):
        return {str(name): column.to_numpy(object) for name, column in value.items()}
    if not isinstance(value, np.ndarray | np.generic | pd.Categorical | str | float | int):
        return np.array(_UNREADABLE)
    array = np.squeeze(np.asarray(value))
    if array.dtype.names and not array.ndim:
        return {name: array[name].item() for name in array.dtype.names}
    return _plain(array.item()) if array.dtype == object and not array.ndim else array


def _records(array: Array) -> list[dict[str, Any]]:
    """The elements of a struct array or of a cell array of structs; none for anything else."""
    if array.dtype.names:
        return [{name: each[name] for name in array.dtype.names} for each in array.ravel("F")]
    if array.dtype == object and array.size and isinstance(_plain(array.flat[0]), dict):
        return [each if isinstance(each := _plain(cell), dict) else {} for cell in array.flat]
    return []


def _fields(records: list[dict[str, Any]], wanted: Wanted) -> dict[str, Array]:
    """An element is a trial, unless each holds whole vectors of trials, as blocks do."""
    names = dict.fromkeys(name for record in records for name in record)
    vectors = [name for name, value in records[0].items() if np.size(value) > 1]
    sizes = [1] * len(records)
    if blocks := wanted.likeness(vectors).complete:
        first = next(name for name in vectors if wanted.likeness([name]).known)
        sizes = [np.size(record.get(first, ())) for record in records]
    fields = {}
    for name in names:
        cells: list[Any] = []
        for record, size in zip(records, sizes, strict=True):
            value = record.get(name, "")
            spread = blocks and np.size(value) == size
            cells += list(np.ravel(value)) if spread else [value] * size
        fields[name] = np.fromiter(cells, object, len(cells))
    return fields


def _by_number(matrix: Array) -> dict[str, Array]:
    """Trials lie along the longer side. A cell array may have the names in its first row."""
    lines = matrix if matrix.shape[0] < matrix.shape[1] else matrix.T
    if matrix.dtype == object and all(np.asarray(x).dtype.kind == "U" for x in matrix[0]):
        return {as_text(line[0]): line[1:] for line in matrix.T}
    return {str(number): line for number, line in enumerate(lines, 1)}


def _leaves(value: Any, place: Place, wanted: Wanted) -> Iterator[tuple[Place, Array]]:
    """Every vector and single value, however deep."""
    value = value if isinstance(value, dict) else _plain(value)
    if isinstance(value, dict):
        parts = value
    elif records := _records(value):
        parts = _fields(records, wanted)
    elif value.ndim < 2:
        yield place, value.reshape(-1)
        return
    else:
        parts = _by_number(value) if value.ndim == 2 and min(value.shape) < _MOST_VARIABLES else {}
    if wanted.likeness(place[-1:]).known and not wanted.likeness(parts).known:
        yield place, np.array([f"<a MATLAB struct or matrix: name a part, such as {place[-1]}.1>"])
    for name, part in parts.items():
        yield from _leaves(part, (*place, name), wanted)


def _table_and_surroundings(
    path: Path, leaves: Mapping[Place, Array], wanted: Wanted
) -> dict[str, Array]:
    """By column name. Values beside the table, such as a participant's id, apply to it too."""
    members: dict[str, list[str]] = {}
    for place in leaves:
        members.setdefault(".".join(place[:-1]), []).append(place[-1])
    tables = {name: wanted.likeness(names) for name, names in members.items()}
    whole = [name for name, likeness in tables.items() if likeness.complete]
    table = chosen_table(path, tables, wanted) if whole or wanted.table else None
    named: dict[str, list[Place]] = {}
    for place in leaves:
        holder = ".".join(place[:-1])
        in_rival = any(f"{holder}.".startswith(f"{other}.") for other in whole if other != table)
        if holder == table or not in_rival or f"{holder}.".startswith(f"{table}."):
            named.setdefault(place[-1], []).append(place)
    columns = {".".join(place): leaves[place] for places in named.values() for place in places}
    for name, places in named.items():
        places = [place for place in places if ".".join(place[:-1]) == table] or places
        if len(places) > 1 and wanted.likeness([name]).known:
            first, second = (".".join(place) for place in places[:2])
            raise InputError(
                f"{path}: {first!r} and {second!r} could each be the column {name!r}. "
                "Give one by its full name under 'columns' in the config."
            )
        if len(places) == 1:
            if not wanted.likeness([full_name := ".".join(places[0])]).known:
                del columns[full_name]
            columns[name] = leaves[places[0]]
    return columns


def read_matlab(path: Path, wanted: Wanted) -> Grid:
    from matio import load_from_mat  # slow to import

    with warnings.catch_warnings(action="ignore"):  # of objects, which are refused if needed
        variables = {name: v for name, v in load_from_mat(path).items() if name[0] != "_"}
    columns = _table_and_surroundings(path, dict(_leaves(variables, (), wanted)), wanted)
    lengths = {name: len(column) for name, column in columns.items() if len(column) != 1}
    named = {name: length for name, length in lengths.items() if wanted.likeness([name]).known}
    if len(set(named.values())) > 1:
        sizes = ", ".join(f"{name} has {length}" for name, length in named.items())
        raise InputError(
            f"{path}: the vectors differ in length ({sizes}). Save one value a trial, or ignore "
            "one that is no column of trials, as in columns: {contrast: null}."
        )
    rows = max((named or lengths).values(), default=1)
    fitting = {name: column for name, column in columns.items() if len(column) in (1, rows)}
    cells = [np.broadcast_to(texts(column), rows) for column in fitting.values()]
    return Grid(list(fitting), cells, np.arange(rows) + 1)
