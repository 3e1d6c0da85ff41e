"""One file of trials, as the standard columns, with its numbers still as it gives them."""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.data.cells import is_missing, tidy, value_key
from movingdots.data.codes import declared_codes
from movingdots.data.labels import ID_HEADERS, ID_RULE, is_safe_id, loose_id, read_ids
from movingdots.data.levels import by_columns
from movingdots.data.refusal import their_name
from movingdots.data.selection import (
    ANGLES,
    Offered,
    apply_keep,
    drop_unknown_directions,
    select_trials,
)
from movingdots.data.sheet import Expected, Sheet
from movingdots.data.sources import Labels
from movingdots.errors import InputError

_SITTING = ("participant", "visit", "run")
_MEASURED = (*ANGLES, "reference", "detected", "rt", "contrast")
_ANSWERS = {"1": 1.0, "dots": 1.0, "0": 0.0, "no_dots": 0.0, "nodots": 0.0}
# jsPsych's reaction time, and its key, when there was no response.
_TIMED_OUT = -1
# A column with a longer cell, such as a mouse's path, is of no use to a model.
_LONGEST_CELL = 200


class TrialFile(NamedTuple):
    trials: dict[str, Array]
    columns: dict[str, Array]
    """The user's own, row for row."""
    dropped: Counter[tuple[str, str]]
    """How many rows of each participant were dropped for each reason."""
    offered: Offered


def _open(path: Path, settings: Settings, frame: pd.DataFrame | None) -> Sheet:
    roles = (*_SITTING, "trial", "condition", *_MEASURED, "source")
    headers: dict[str, tuple[str, ...]] = {role: (role,) for role in roles}
    headers["participant"] = ID_HEADERS
    headers |= {ours: (theirs,) if theirs else () for ours, theirs in settings["columns"].items()}
    headers |= {f"keep {theirs}": (theirs,) for theirs in settings["keep"]}
    headers |= {f"by {theirs}": (theirs,) for theirs in by_columns(settings)}
    codes = {role: declared_codes(settings, role, their_name(role, settings)) for role in _MEASURED}
    essential = [["direction"], ["estimate", "estimate_x"]]
    expected = Expected(headers, codes, essential, settings["table"], settings["lists"])
    sheet = Sheet(path, expected, frame)
    for ours in filter(headers.get, settings["columns"]):
        sheet.require(ours, f"Correct 'columns: {ours}' in the config.")
    sheet.require("direction")
    return sheet


def _label(sheet: Sheet, role: str, in_file_name: str | None) -> Array | str:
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
    return name


def _responses(sheet: Sheet, settings: Settings, in_time: Array) -> dict[str, Array]:
    """An angle or a position; the other is NaN."""
    clicked = sheet.has("estimate_x") or sheet.has("estimate_y")
    clicked &= not sheet.has("estimate") or "estimate_x" in settings["columns"]
    used = ("estimate_x", "estimate_y") if clicked else ("estimate",)
    for role in used:
        sheet.require(role)
    found = {role: sheet.numbers(role, in_time & (role in used)) for role in ANGLES[1:]}
    x, y = np.isnan(found["estimate_x"]), np.isnan(found["estimate_y"])
    sheet.refuse(
        (x != y) & ~sheet.coded("estimate_x") & ~sheet.coded("estimate_y"),
        "estimate_x",
        "is half a position. Give both x and y, or neither.",
    )
    return found


def _answers(sheet: Sheet, mapping: dict[str, bool], in_time: Array) -> Array | float:
    if not sheet.has("detected"):
        if mapping:
            sheet.require("detected")
        return np.nan
    known = _ANSWERS | {value_key(label): float(said) for label, said in mapping.items()}
    answers = sheet.map("detected", lambda text: known.get(value_key(text), np.nan), float)
    no_key = ~in_time & (sheet.text("detected") == str(_TIMED_OUT))
    if (unknown := np.isnan(answers) & ~sheet.empty("detected") & ~no_key).any():
        labels = pd.Series(sheet.text("detected")[~sheet.empty("detected")]).value_counts()
        example = zip(labels.index, ("yes", "no"), strict=False)
        sheet.refuse(
            unknown,
            "detected",
            "is not an answer that we know. Say in the config which label means that dots were "
            f"seen, as in answers: {{{', '.join(f'{label}: {said}' for label, said in example)}}}, "
            "or list it under 'missing' if it stands for no answer.",
        )
    return answers


def _complete(sheet: Sheet, role: str, needed: Array, default: Array | float) -> Array | float:
    """An optional column that, if it is there, has no gaps."""
    if not sheet.has(role):
        return default
    sheet.refuse(
        needed & sheet.coded(role),
        role,
        f"is listed under 'missing', but this trial needs a {role}. List the code for its own "
        "column alone, as in missing: {estimate: [-99]}.",
    )
    sheet.refuse(
        needed & sheet.empty(role),
        role,
        f"gives this trial no {role}. Fill it in, or select the rows that are trials with 'keep'.",
    )
    return sheet.numbers(role, needed if role == "direction" else True)


def _own_columns(sheet: Sheet, labels: Labels, settings: Settings) -> dict[str, Any]:
    columns = labels | sheet.other_columns("participant", *ANGLES, longest=_LONGEST_CELL)
    for name in by_columns(settings):
        if name not in labels:
            sheet.require(f"by {name}", "Correct the 'by' under 'parameters' in the config.")
            columns[name] = sheet.labels(f"by {name}")
    return columns


def _dropped(sheet: Sheet, labels: Labels) -> Counter[tuple[str, str]]:
    gone = sheet.fates != ""
    if "participant" not in labels:
        ids = sheet.text_of_every_row("participant")
        ids[sheet.fates == "a repeat of the header"] = ""
        return Counter(zip(ids[gone], sheet.fates[gone], strict=True))
    name = tidy(labels["participant"])
    counts = Counter((name, fate) for fate in sheet.fates[gone])
    return counts if len(gone) else Counter({(name, "absent from their file"): 0})


def read_trial_file(
    path: Path, labels: Labels, settings: Settings, frame: pd.DataFrame | None = None
) -> TrialFile:
    sheet = _open(path, settings, frame)
    offered = apply_keep(sheet, labels, settings["keep"])
    drop_unknown_directions(sheet, settings)
    condition = select_trials(sheet, settings["conditions"])
    shown, always = condition != "none", np.ones(len(condition), bool)
    times = sheet.numbers("rt", may_be_large=settings["units"]["rt"] == "ms")
    in_time = times != _TIMED_OUT
    trials: dict[str, Any] = {
        role: _label(sheet, role, labels.get(role))
        for role in _SITTING
        if role == "participant" or role in labels or sheet.has(role)
    }
    trials |= _responses(sheet, settings, in_time)
    responded = ~np.isnan(trials["estimate"]) | ~np.isnan(trials["estimate_x"])
    trials |= {
        "condition": condition,
        "direction": _complete(sheet, "direction", shown, 0),
        "reference": _complete(sheet, "reference", shown | responded, 0.0),
        "order": _complete(sheet, "trial", always, sheet.rows),
        "numbered": sheet.has("trial"),
        "detected": _answers(sheet, settings["answers"], in_time),
        "rt": np.where(in_time, times, np.nan),
        "contrast": sheet.numbers("contrast", shown),
        "simulated": sheet.has("source")
        and sheet.map("source", lambda text: text.casefold() == "simulated"),
        "file": str(path),
        "row": sheet.rows,
    }
    sheet.refuse(
        trials["order"] < 0, "trial", "is not a place in the run. Number the trials from 0 or 1."
    )

    def full(columns: dict[str, Any]) -> dict[str, Array]:
        return {
            name: np.broadcast_to(np.asarray(x, object if isinstance(x, str) else None), len(shown))
            for name, x in columns.items()
        }

    own = _own_columns(sheet, labels, settings)
    return TrialFile(full(trials), full(own), _dropped(sheet, labels), offered)
