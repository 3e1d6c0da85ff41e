"""One file of trials, as the standard columns."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.data.labels import ID_HEADERS, ID_RULE, is_safe_id, loose_id, read_ids
from movingdots.data.levels import by_columns
from movingdots.data.sheet import Sheet, is_missing, tidy, value_key
from movingdots.data.sources import Labels
from movingdots.data.trials import CONDITIONS
from movingdots.data.units import CODE_RULE, read_angles, read_times, relative_angles
from movingdots.errors import InputError

_ANGLES = ("direction", "estimate", "estimate_x", "estimate_y")
_COLUMNS = (
    *("participant", "visit", "run", "trial", "condition", *_ANGLES),
    *("reference", "detected", "rt", "contrast", "source"),
)
_ANSWERS = {"1": 1.0, "dots": 1.0, "0": 0.0, "no_dots": 0.0, "nodots": 0.0}


class TrialFile(NamedTuple):
    trials: pd.DataFrame
    columns: pd.DataFrame
    """The user's own, row for row."""
    fates: pd.DataFrame
    """For every row of the file: its participant, and the reason if it was dropped."""


def _open(path: Path, settings: Settings, frame: pd.DataFrame | None) -> Sheet:
    names: dict[str, tuple[str, ...]] = {name: (name,) for name in _COLUMNS}
    names["participant"] = ID_HEADERS
    names |= {ours: (theirs,) if theirs else () for ours, theirs in settings["columns"].items()}
    names |= {f"keep {theirs}": (theirs,) for theirs in settings["keep"]}
    names |= {f"by {theirs}": (theirs,) for theirs in by_columns(settings)}
    sheet = Sheet(path, names, frame)
    for ours in filter(names.get, settings["columns"]):
        sheet.require(ours, f"Correct 'columns: {ours}' in the config.")
    sheet.require("direction")
    return sheet


def _apply_keep(sheet: Sheet, keep: dict[str, Any]) -> None:
    for column, wanted in keep.items():
        sheet.require(f"keep {column}", "Correct 'keep' in the config.")
        values = wanted if isinstance(wanted, list) else [wanted]
        keys = ["" if value is None else value_key(value) for value in values]
        cells = sheet.map(f"keep {column}", value_key, object)
        blank = sheet.empty(f"keep {column}") & any(map(is_missing, values))
        sheet.keep(np.isin(cells, keys) | blank, f"not selected by 'keep: {column}'")


def _drop_rows_that_are_not_trials(sheet: Sheet) -> None:
    """Blank rows, and instructions or fixations, whose task cells are all empty."""
    no_angles = np.all([sheet.empty(name) for name in _ANGLES], axis=0)
    if not sheet.has("condition"):
        sheet.keep(~no_angles, "not a trial")
        return
    label = sheet.text("condition")
    # PsychoPy's None for an empty cell is also the condition 'none', here with no
    # response. It is a trial if it is numbered and spelt as the answered ones are.
    says_none = sheet.map("condition", lambda text: text.casefold() == "none")
    timed_out = says_none & np.isin(label, list({"none", *label[says_none & ~no_angles]}))
    if sheet.has("trial"):
        timed_out &= ~sheet.empty("trial")
    sheet.keep(~(no_angles & sheet.empty("condition")) | timed_out, "not a trial")


def _conditions(sheet: Sheet, mapping: dict[str, str]) -> Array:
    if not sheet.has("condition"):
        if mapping:
            sheet.require("condition")
        return np.full(len(sheet.rows), "low", object)
    ours = {name: name for name in CONDITIONS} | {value_key(k): v for k, v in mapping.items()}
    condition = sheet.map("condition", lambda text: ours.get(value_key(text), ""), object)
    sheet.refuse(
        condition == "",
        "condition",
        f"is not a known condition. Map it under 'conditions' in the config to one of "
        f"{', '.join(CONDITIONS)} or ignore.",
    )
    sheet.keep(condition != "ignore", "a condition that is mapped to ignore")
    return condition[condition != "ignore"]


def _label(sheet: Sheet, role: str, in_file_name: str | None) -> Array:
    """Each row's participant, visit or run."""
    if in_file_name is None:
        sheet.require(
            role,
            f"Name yours under 'columns' in the config, or put {{{role}}} in the 'trials' path.",
        )
        return read_ids(sheet, role)
    name = tidy(in_file_name)
    if not is_safe_id(name):
        raise InputError(f"{sheet.path}: the {role} {name!r} {ID_RULE}")
    if sheet.has(role):
        sheet.refuse(
            sheet.map(role, lambda text: not is_missing(text) and loose_id(text) != loose_id(name)),
            role,
            f"is not the {name!r} of the file's name. Make the two agree.",
        )
    return np.full(len(sheet.rows), name, object)


def _estimates(sheet: Sheet, settings: Settings, people: Array) -> Array:
    clicked = sheet.has("estimate_x") or sheet.has("estimate_y")
    if not clicked or (sheet.has("estimate") and "estimate_x" not in settings["columns"]):
        sheet.require("estimate")
        return read_angles(sheet, "estimate", settings["units"]["angle"], people)
    position = {}
    for name in ("estimate_x", "estimate_y"):
        sheet.require(name)
        position[name] = sheet.numbers(name)
    x, y = position.values()
    sheet.refuse((x == y) & np.isin(np.abs(x), (999, 9999)), "estimate_x", CODE_RULE)
    sheet.refuse(
        np.isnan(x) != np.isnan(y),
        "estimate_x",
        "is half a position. Give both x and y, or neither.",
    )
    # A click on the very centre points nowhere.
    return np.where((x == 0) & (y == 0), np.nan, np.degrees(np.arctan2(y, x)))


def _answers(sheet: Sheet) -> Array:
    if not sheet.has("detected"):
        return np.full(len(sheet.rows), np.nan)
    answers = sheet.map("detected", lambda text: _ANSWERS.get(value_key(text), np.nan), float)
    sheet.refuse(
        np.isnan(answers) & ~sheet.empty("detected"),
        "detected",
        "is not an answer. Use 1/0, true/false, yes/no or DOTS/NO DOTS, or leave the cell empty.",
    )
    return answers


def _complete(
    sheet: Sheet, name: str, values: Array, needed: Array | bool, default: Array | float
) -> Array:
    """An optional column that, if it is there, has no gaps."""
    if not sheet.has(name):
        return np.broadcast_to(default, len(sheet.rows))
    sheet.refuse(np.isnan(values) & needed, name, f"gives this trial no {name}. Fill it in.")
    return values


def _own_columns(sheet: Sheet, labels: Labels, settings: Settings) -> pd.DataFrame:
    columns: dict[str, Any] = labels | sheet.other_columns("participant", *_ANGLES)
    for name in by_columns(settings):
        if name not in labels:
            sheet.require(f"by {name}", "Correct the 'by' under 'parameters' in the config.")
            columns[name] = sheet.text(f"by {name}")
    return pd.DataFrame(columns, index=range(len(sheet.rows)), dtype=object)


def read_trial_file(
    path: Path, labels: Labels, settings: Settings, frame: pd.DataFrame | None = None
) -> TrialFile:
    """Angles are degrees from the reference, times are seconds, and `row` is the file's."""
    sheet = _open(path, settings, frame)
    _apply_keep(sheet, settings["keep"])
    _drop_rows_that_are_not_trials(sheet)
    condition = _conditions(sheet, settings["conditions"])
    sitting = {
        role: _label(sheet, role, labels.get(role))
        for role in ("participant", "visit", "run")
        if role == "participant" or role in labels or sheet.has(role)
    }
    people, period = sitting["participant"], settings["design"]["period"]
    unit, shown = settings["units"]["angle"], condition != "none"
    direction = _complete(
        sheet, "direction", read_angles(sheet, "direction", unit, people, shown), shown, 0
    )
    estimate = _estimates(sheet, settings, people)
    reference = read_angles(sheet, "reference", unit, people)
    reference = _complete(sheet, "reference", reference, shown | ~np.isnan(estimate), 0)
    contrast = sheet.numbers("contrast", shown)
    sheet.refuse((contrast <= -1) | np.isin(contrast, (999, 9999)), "contrast", CODE_RULE)
    order = sheet.numbers("trial")
    sheet.refuse(order < 0, "trial", "is not a place in the run. Number the trials from 0 or 1.")
    simulated = sheet.has("source") and sheet.map(
        "source", lambda text: text.casefold() == "simulated"
    )
    trials = pd.DataFrame(
        {
            **sitting,
            "order": _complete(sheet, "trial", order, True, sheet.rows),
            "numbered": sheet.has("trial"),
            "condition": condition,
            "direction": relative_angles(direction, reference, period),
            "estimate": relative_angles(estimate, reference, period),
            "reference": relative_angles(np.nan_to_num(reference), 0, period),
            "detected": _answers(sheet),
            "rt": read_times(sheet, settings["units"]["rt"], people),
            "contrast": contrast,
            "simulated": simulated,
            "file": str(path),
            "row": sheet.rows,
        }
    )
    named = tidy(labels.get("participant", "")) or sheet.text_of_every_row("participant")
    fates = pd.DataFrame({"participant": named, "reason": sheet.fates})
    return TrialFile(trials, _own_columns(sheet, labels, settings), fates)
