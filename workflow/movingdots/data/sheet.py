"""A table whose cells are read with care, and whose errors say where they are."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.data.cells import (
    is_formula_error,
    is_list,
    is_missing,
    name_key,
    number,
    tidy,
    unlisted,
    value_key,
)
from movingdots.data.formats import read_grid
from movingdots.data.formats.grid import Likeness, Wanted, frame_grid
from movingdots.errors import InputError

_PLAIN = re.compile(r"[!-~]*")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class Expected(NamedTuple):
    """What a table should hold, and what the config says of how it is written."""

    headers: Mapping[str, Sequence[str]]
    """For each role that a column may be asked for by, the headers that it may have."""
    codes: Mapping[str, Sequence[str] | None]
    """For some roles, what stands for a missing value."""
    essential: Sequence[Sequence[str]] = ()
    """A table is complete if it has one role of each of these groups."""
    table: str | None = None
    lists: str | None = None

    def keys(self, roles: Iterable[str]) -> set[str]:
        return {name_key(header) for role in roles for header in self.headers[role]}

    def wanted(self) -> Wanted:
        known, groups = self.keys(self.headers), list(map(self.keys, self.essential))

        def likeness(names: Iterable[str]) -> Likeness:
            found = known.intersection(name_key(name[:200]) for name in names)
            return Likeness(bool(groups) and all(found & group for group in groups), len(found))

        return Wanted(likeness, self.table)


class _Column:
    """Whatever is asked of a column costs one call for each distinct cell, and is asked once."""

    def __init__(self, codes: Array, distinct: list[str]) -> None:
        self.codes, self.distinct = codes, distinct
        self._answers: dict[Callable[[str], Any], Array] = {str: np.array(distinct, object)}

    def map(self, convert: Callable[[str], Any], dtype: type) -> Array:
        if convert not in self._answers:
            self._answers[convert] = np.fromiter(map(convert, self.distinct), dtype)
        return self._answers[convert][self.codes]


def _letters(position: int) -> str:
    return (_letters(position // 26 - 1) if position >= 26 else "") + chr(65 + position % 26)


class Sheet:
    def __init__(self, path: Path, expected: Expected, frame: pd.DataFrame | None = None) -> None:
        """With a `frame`, no file is read and `path` only names it in messages."""
        self.path, self._expected = path, expected
        self._grid = read_grid(path, expected.wanted()) if frame is None else frame_grid(frame)
        self._header = [tidy(name) for name in self._grid.header]
        self._keys = [name_key(name) for name in self._header]
        self._typed: dict[int, _Column] = {}
        self._values: dict[str, _Column] = {}
        self._kept = np.arange(len(self._grid.rows))
        self.fates = np.full(len(self._kept), "", object)
        """For each row of the file, why it was dropped, if it was."""
        self._refuse_overflow()
        self._drop_repeated_headers()

    @property
    def rows(self) -> Array:
        return self._grid.rows[self._kept]

    def _refuse_overflow(self) -> None:
        named = max((i + 1 for i, name in enumerate(self._header) if name), default=0)
        if not self._grid.separator or not named:
            return
        for position in range(named, len(self._grid.columns)):
            if "".join(self._grid.columns[position].tolist()).strip():
                filled = self._as_typed(position).map(bool, bool)
                raise InputError(
                    f"{self.path}, row {self.rows[filled.argmax()]}: more cells than the header "
                    f"has names. Quote any cell that holds {self._grid.separator!r}, or name the "
                    "column."
                )

    def _drop_repeated_headers(self) -> None:
        """Files that were joined end to end repeat theirs. Numbers are no names."""
        known = self._expected.keys(self._expected.headers)
        named = [i for i, key in enumerate(self._keys) if key in known and not key.isdigit()]
        if named:
            spelt = self._as_typed(named[0]).map(
                lambda t: name_key(t[:200].lstrip("\ufeff")), object
            )
            repeated = spelt == self._keys[named[0]]
            for position in named[1:]:
                cells = self._grid.columns[position][repeated]
                repeated[repeated] = [name_key(cell) == self._keys[position] for cell in cells]
            self.keep(~repeated, "a repeat of the header")

    def _as_typed(self, position: int) -> _Column:
        if position not in self._typed:
            codes, distinct = pd.factorize(self._grid.columns[position])
            texts = distinct.tolist()
            untidy = not _PLAIN.fullmatch("".join(texts))
            self._typed[position] = _Column(codes, list(map(tidy, texts)) if untidy else texts)
        return self._typed[position]

    def _column(self, role: str) -> _Column:
        if role not in self._values:
            column, lists = self._as_typed(self.require(role)), self._expected.lists
            if "[" in "".join(column.distinct):
                column = _Column(column.codes, [unlisted(text, lists) for text in column.distinct])
            self._values[role] = column
        return self._values[role]

    def position(self, role: str) -> int | None:
        for header in self._expected.headers.get(role, ()):
            key = name_key(header)
            if self._keys.count(key) > 1:
                raise InputError(f"{self.path}: two columns are named {header!r}. Rename one.")
            if key in self._keys:
                return self._keys.index(key)
        return None

    def has(self, role: str) -> bool:
        return self.position(role) is not None

    def require(self, role: str, remedy: str = "") -> int:
        position = self.position(role)
        if not any(self._header):
            raise InputError(f"{self.path}: the file is empty. Export it again, or move it away.")
        if position is None:
            found = ", ".join(name for name in self._header if name)[:300] or "none"
            yours = "1" if "1" in self._header else "your_column"
            remedy = remedy or f"Name yours in the config, as in columns: {{{role}: {yours}}}."
            header = next(iter(self._expected.headers[role]), role)
            raise InputError(f"{self.path}: no column {header!r} (its columns: {found}). {remedy}")
        return position

    def keep(self, mask: Array, reason: str) -> None:
        """Drops the other rows, for this reason."""
        self.fates[self._kept[~mask]] = reason
        self._kept = self._kept[mask]

    def map(self, role: str, convert: Callable[[str], Any], dtype: type = bool) -> Array:
        return self._column(role).map(convert, dtype)[self._kept]

    def text(self, role: str) -> Array:
        return self.map(role, str, object)

    def labels(self, role: str) -> Array:
        """Text that may be anything, except what is plainly no label."""
        self.refuse(self.map(role, is_formula_error), role, "is a formula's error. Correct it.")
        return self.text(role)

    def text_of_every_row(self, role: str) -> Array:
        """The dropped ones too."""
        return self._column(role).map(str, object)

    def other_columns(self, *but: str, longest: float = np.inf) -> dict[str, Array]:
        """As typed, by their headers. Those with one of these roles or a longer cell are left."""
        taken, columns = set(map(self.position, but)), {}
        for position, name in enumerate(self._header):
            cells = self._grid.columns[position]
            if (
                name
                and position not in taken
                and max(map(len, cells.tolist()), default=0) <= longest
            ):
                while name in columns:
                    name += " (again)"
                columns[name] = self._as_typed(position).map(str, object)[self._kept]
        return columns

    def coded(self, role: str) -> Array:
        """Which cells hold what the config lists under 'missing'."""
        codes = set(map(value_key, self._expected.codes.get(role) or ()))
        if not codes or not self.has(role):
            return np.zeros(len(self._kept), bool)
        return self.map(role, lambda text: value_key(text) in codes)

    def empty(self, role: str) -> Array:
        """Which cells hold no value: all of them, if there is no such column."""
        if not self.has(role):
            return np.ones(len(self._kept), bool)
        return self.map(role, is_missing) | self.coded(role)

    def refuse(self, wrong: Array, role: str, problem: str) -> None:
        """Stops at the first wrong cell, if any. `problem` follows the cell's text."""
        if not wrong.any():
            return
        first, position = int(wrong.argmax()), self.require(role)
        cell, row = self.text(role)[first], self.rows[first]
        if is_list(cell) and not self._expected.lists:
            problem = (
                "holds several values. Pick one in the config with lists: first or lists: last."
            )
        where = f"{self.path}, row {row}, column {self._header[position]!r}"
        where += f" (cell {_letters(position)}{row})" * self._grid.lettered
        raise InputError(f"{where}: {repr(cell[:60]) if cell else 'an empty cell'} {problem}")

    def numbers(self, role: str, where: Array | bool = True, may_be_large: bool = False) -> Array:
        """NaN for an empty cell, an absent column, or a row outside `where`.

        If values `may_be_large`, then 1,234 needs evidence that its comma is a decimal.
        """
        if not self.has(role):
            return np.full(len(self._kept), np.nan)
        where = where & ~self.empty(role)
        values = np.where(where, self.map(role, number, float), np.nan)
        self.refuse(
            ~np.isfinite(values) & where,
            role,
            "is not a number. Correct it, or list it under 'missing' in the config if it stands "
            "for no value.",
        )
        if may_be_large and (comma := self.map(role, lambda text: "," in text) & where).any():
            grouped = self.map(role, lambda text: bool(_THOUSANDS.fullmatch(text)))
            points = (self.map(role, lambda text: "." in text) & where).any()
            self.refuse(
                comma & (points or (self._grid.separator != ";" and grouped[comma].all())),
                role,
                "could hold a decimal comma or a thousands separator. "
                "Save the column with decimal points and no thousands separator.",
            )
        return values
