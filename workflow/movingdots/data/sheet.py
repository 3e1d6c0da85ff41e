"""A table whose cells are read with care, and whose errors say where they are."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.data.formats import frame_grid, read_grid
from movingdots.errors import InputError

MISSING = frozenset(
    {"", "na", "n/a", "#n/a", "nan", "none", "null", "undefined", "[]", "-", "--", "."}
)
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE | re.ASCII)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_YES, _NO = {"1", "true", "yes", "y"}, {"0", "false", "no", "n"}


def tidy(text: str) -> str:
    """Without stray spaces, and with one spelling of each accent."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def name_key(name: str) -> str:
    """What a column name comes to, whatever its case and spacing."""
    return re.sub(r"[\s_-]+", "_", tidy(name).casefold())


def value_key(value: Any) -> str:
    """What a label comes to, so that 0.06 matches '0,060' and true matches 'Yes'."""
    text = tidy(str(value))
    text = f"{float(text.replace(',', '.')):.12g}" if _NUMBER.fullmatch(text) else name_key(text)
    return "1" if text in _YES else "0" if text in _NO else text


def is_missing(text: str) -> bool:
    return text.casefold() in MISSING


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


class Sheet:
    """`names` gives, for each column that may be asked for, the headers it may have."""

    def __init__(
        self, path: Path, names: Mapping[str, Sequence[str]], frame: pd.DataFrame | None = None
    ) -> None:
        """With a `frame`, no file is read and `path` only names it in messages."""
        self.path = path
        self._names = names
        known = {name_key(header) for headers in names.values() for header in headers}
        header, cells, self._separator = (
            read_grid(path, lambda row: len(known & set(map(name_key, row))))
            if frame is None
            else frame_grid(frame)
        )
        self._header = [tidy(name) for name in header]
        self._keys = [name_key(name) for name in header]
        self.rows = cells.index.to_numpy()
        self._cells = cells
        self._columns: dict[int, tuple[Array, list[str]]] = {}
        self._kept = np.arange(len(cells))
        self.fates = np.full(len(cells), "", object)
        """For each row of the file, why it was dropped, if it was."""
        self._refuse_overflow()
        # Files that were joined end to end repeat their header.
        repeated = [
            self._map(i, name_key, object) == key
            for i, key in enumerate(self._keys)
            if key in known
        ]
        if repeated:
            self.keep(~np.all(repeated, axis=0), "a repeat of the header")

    def _refuse_overflow(self) -> None:
        named = max((i + 1 for i, name in enumerate(self._header) if name), default=0)
        if not self._separator or not named:
            return
        for position in range(named, self._cells.shape[1]):
            if (filled := self._map(position, bool)).any():
                raise InputError(
                    f"{self.path}, row {self.rows[filled.argmax()]}: more cells than the header "
                    f"has names. Quote any cell that holds {self._separator!r}, or name the column."
                )

    def _column(self, position: int) -> tuple[Array, list[str]]:
        if position not in self._columns:
            codes, distinct = pd.factorize(self._cells.iloc[:, position])
            self._columns[position] = codes, [tidy(text) for text in distinct.tolist()]
        return self._columns[position]

    def _map(self, position: int, convert: Callable[[str], Any], dtype: type = bool) -> Array:
        codes, texts = self._column(position)
        return np.array([convert(text) for text in texts], dtype)[codes[self._kept]]

    def _position(self, name: str) -> int | None:
        for header in self._names.get(name, ()):
            found = [i for i, key in enumerate(self._keys) if key == name_key(header)]
            if len(found) > 1:
                raise InputError(f"{self.path}: two columns are named {header!r}. Rename one.")
            if found:
                return found[0]
        return None

    def has(self, name: str) -> bool:
        return self._position(name) is not None

    def require(self, name: str, remedy: str = "") -> int:
        position = self._position(name)
        if position is None:
            found = ", ".join(name for name in self._header if name)[:300] or "none"
            remedy = remedy or f"Name yours in the config, as in columns: {{{name}: your_column}}."
            raise InputError(
                f"{self.path}: no column {self._names[name][0]!r} (its columns: {found}). {remedy}"
            )
        return position

    def keep(self, mask: Array, reason: Array | str) -> None:
        """Drops the other rows, for this reason or for each one's own."""
        self.fates[self._kept[~mask]] = reason if isinstance(reason, str) else reason[~mask]
        self._kept, self.rows = self._kept[mask], self.rows[mask]

    def map(self, name: str, convert: Callable[[str], Any], dtype: type = bool) -> Array:
        """`convert` applied to each cell, at the cost of one call for each distinct one."""
        return self._map(self.require(name), convert, dtype)

    def text(self, name: str) -> Array:
        return self.map(name, str, object)

    def text_of_every_row(self, name: str) -> Array:
        """The dropped ones too."""
        codes, texts = self._column(self.require(name))
        return np.array(texts, object)[codes]

    def blank(self) -> Array:
        """Which rows have nothing in them."""
        return ~np.any([self._map(i, bool) for i in range(len(self._header))], axis=0)

    def other_columns(self, *but: str) -> dict[str, Array]:
        """By their headers, as typed, without those that have one of these roles."""
        taken = set(map(self._position, but))
        return {
            header: self._map(position, str, object)
            for position, header in enumerate(self._header)
            if header and position not in taken
        }

    def empty(self, name: str) -> Array:
        """Which cells hold no value: all of them, if there is no such column."""
        return self.map(name, is_missing) if self.has(name) else np.ones(len(self.rows), bool)

    def refuse(self, wrong: Array, name: str, problem: str) -> None:
        """Stops at the first wrong cell, if any. `problem` follows the cell's text."""
        if wrong.any():
            first = int(wrong.argmax())
            cell = self.text(name)[first][:60]
            where = (
                f"{self.path}, row {self.rows[first]}, column {self._header[self.require(name)]!r}"
            )
            raise InputError(f"{where}: {repr(cell) if cell else 'an empty cell'} {problem}")

    def numbers(self, name: str, where: Array | bool = True, may_be_large: bool = False) -> Array:
        """NaN for an empty cell, an absent column, or a row outside `where`.

        If values `may_be_large`, then 1,234 needs evidence that its comma is a decimal.
        """
        if not self.has(name):
            return np.full(len(self.rows), np.nan)

        def parse(text: str) -> float:
            text = text.replace("\N{MINUS SIGN}", "-").removesuffix("°")
            return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else np.nan

        values = np.where(where, self.map(name, parse, float), np.nan)
        unread = ~np.isfinite(values) & where & ~self.empty(name)
        self.refuse(unread, name, "is not a number. Correct it, or leave the cell empty.")
        comma = self.map(name, lambda text: "," in text) & where
        if comma.any():
            grouped = self.map(name, lambda text: bool(_THOUSANDS.fullmatch(text)))
            points = (self.map(name, lambda text: "." in text) & ~np.isnan(values)).any()
            unproven = self._separator != ";" and grouped[comma].all()
            if may_be_large and (points or unproven):
                self.refuse(
                    comma,
                    name,
                    "could hold a decimal comma or a thousands separator. "
                    "Save the column with decimal points and no thousands separator.",
                )
        return values
