"""Which rows of a file are trials of the cohort, and in which condition."""

import difflib
import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.data.cells import is_missing, is_number, name_key, number, tidy, value_key
from movingdots.data.sheet import Sheet
from movingdots.data.sources import Labels
from movingdots.data.trials import CONDITIONS
from movingdots.errors import InputError

ANGLES = ("direction", "estimate", "estimate_x", "estimate_y")
_NO_TRIAL = "not trials"
# What a program built with Visual C++ saves of a number that it never set: −6.277e66.
_UNWRITTEN = np.frombuffer(b"\xcd" * 8)[0]

Offered = dict[str, tuple[set[str], set[str]]]
"""For each column of `keep`: the values in a file, and those of the config that match any."""


def _listed(wanted: str | list[str]) -> list[str]:
    return [tidy(value) for value in (wanted if isinstance(wanted, list) else [wanted])]


def _matching(value: str, cells: set[str], is_id: bool) -> set[str]:
    """The cells that a value of `keep` selects."""
    if is_id:
        return cells & {value}
    if value in cells and is_number(value):  # 1.10 may be another block than 1.1
        return {cell for cell in cells if re.fullmatch(rf"{re.escape(value)}([.,]0+)?", cell)}
    if value not in cells and value.casefold() in ("null", "~", ""):
        return set(filter(is_missing, cells))
    key = value_key(value)
    return {cell for cell in cells if value_key(cell) == key}


def apply_keep(sheet: Sheet, labels: Labels, keep: Settings) -> Offered:
    offered = {}
    for column, wanted in keep.items():
        role = f"keep {column}"
        if name_key(column) in labels:
            present, is_id = {tidy(labels[name_key(column)])}, name_key(column) == "participant"
            cells = np.full(len(sheet.rows), min(present), object)
        else:
            position = sheet.require(role, "Correct 'keep' in the config.")
            present, cells = set(sheet.text_of_every_row(role)), sheet.labels(role)
            is_id = position == sheet.position("participant")
        found = {value: _matching(value, present, is_id) for value in _listed(wanted)}
        chosen = pd.Index(cells, dtype=object).isin(set().union(*found.values()))
        sheet.keep(chosen, f"not selected by 'keep: {column}'")
        offered[column] = present, set(filter(found.get, found))
    return offered


def check_keep(files: list[Offered], settings: Settings) -> None:
    """A value that no file has is misspelt, and would lose its trials in silence."""
    for column, wanted in settings["keep"].items():
        present, matched = (set().union(*(file[column][i] for file in files)) for i in (0, 1))
        for value in _listed(wanted):
            if value not in matched:
                known = sorted(filter(None, present))
                close = difflib.get_close_matches(value, known, n=1, cutoff=0.5)
                raise InputError(
                    f"{settings['trials']}: no trials have {value!r} in the column {column!r}, "
                    f"which holds {', '.join(known)[:200]}. Correct 'keep' in the config."
                    + "".join(f" Did you mean {each!r}?" for each in close)
                )


def drop_unknown_directions(sheet: Sheet, settings: Settings) -> None:
    """Rows of a matrix that the experiment never filled in."""
    shown = sheet.map("direction", number, float)
    sheet.keep(~np.isclose(shown, _UNWRITTEN), "with unwritten memory for a direction")
    if isinstance(settings["missing"], dict) and not sheet.has("condition"):
        sheet.keep(~sheet.coded("direction"), "with a direction that is listed as missing")


def _drop_rows_that_are_not_trials(sheet: Sheet, mapped: Mapping[str, str]) -> None:
    """Blank rows, and instructions or fixations, whose task cells are all empty."""
    no_angles = np.all([sheet.empty(name) for name in ANGLES], axis=0)
    if not sheet.has("condition"):
        sheet.keep(~no_angles, _NO_TRIAL)
        return
    # A label such as None or n/a is how some programs write an empty cell, and how others write
    # a trial with no stimulus, here one with no response either.
    label = sheet.text("condition")
    says_none = sheet.map("condition", lambda text: text.casefold() == "none")
    spelt_as_trials = pd.Index(label, dtype=object).isin({"none", *label[says_none & ~no_angles]})
    in_config = sheet.map("condition", lambda text: value_key(text) in mapped)
    timed_out = (says_none & spelt_as_trials) | in_config
    if sheet.has("trial"):
        timed_out &= ~sheet.empty("trial")
    else:
        timed_out &= (label != "") | ~sheet.empty("detected")
    sheet.keep(~(no_angles & sheet.empty("condition")) | timed_out, _NO_TRIAL)


def select_trials(sheet: Sheet, mapping: Mapping[str, str]) -> Array:
    """Drops the rows that are no trials or are ignored, and gives the others' conditions."""
    mapped = {value_key(label): ours for label, ours in mapping.items()}
    _drop_rows_that_are_not_trials(sheet, mapped)
    if not sheet.has("condition"):
        if mapping:
            sheet.require("condition")
        return np.full(len(sheet.rows), "low", object)
    ours = {name: name for name in CONDITIONS} | mapped
    condition = sheet.map(
        "condition", lambda text: mapping.get(text) or ours.get(value_key(text), ""), object
    )
    sheet.refuse(
        condition == "",
        "condition",
        f"is not a known condition. Map it under 'conditions' in the config to one of "
        f"{', '.join(CONDITIONS)} or ignore; or set columns: {{condition: null}} to fit "
        "every trial.",
    )
    sheet.keep(condition != "ignore", "in a condition that is ignored")
    return condition[condition != "ignore"]
