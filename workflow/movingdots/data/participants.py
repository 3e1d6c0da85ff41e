"""The optional table of questionnaire scores and groups."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.data.cells import is_no_level, is_number
from movingdots.data.codes import declared_codes
from movingdots.data.labels import (
    FORMULA_RULE,
    ID_HEADERS,
    is_formula,
    loose_id,
    natural_order,
    read_ids,
)
from movingdots.data.levels import one_spelling
from movingdots.data.scores import read_scores
from movingdots.data.sheet import Expected, Sheet
from movingdots.data.sources import checked_file
from movingdots.errors import InputError

QUESTIONNAIRES = ("AQ", "RISC", "SPQ")
_DEFAULT_GROUP = "background_luminance"


class Participants(NamedTuple):
    table: pd.DataFrame
    """A row for each id that has trials, with a column for each trait, grouping and covariate."""
    given: pd.DataFrame
    """The same rows, with every column as it was typed."""
    traits: list[str]
    groups: list[str]
    levels: dict[str, list[str]]
    """Of each column of text, in the order of the user's table."""
    without_trials: list[str]
    unlisted: list[str]


def _levels(sheet: Sheet, group: str) -> Array:
    sheet.refuse(sheet.map(group, is_formula), group, FORMULA_RULE)
    absent = sheet.map(group, is_no_level) | sheet.coded(group)
    return np.where(absent, np.nan, one_spelling(sheet.labels(group)))


def _holds_numbers(sheet: Sheet, covariate: str) -> bool:
    """By most of its cells, so that one slip of the finger does not make a factor of age."""
    filled = ~sheet.empty(covariate)
    return bool(2 * sheet.map(covariate, is_number).sum() > filled.sum())


def _matched_ids(sheet: Sheet, people: list[str], trial_source: str) -> Array:
    ids = read_ids(sheet)
    sheet.refuse(
        pd.Series(ids).duplicated().to_numpy(), "participant", "is listed twice. Keep one row."
    )
    known = set(people)
    if "sub-{participant}" in trial_source:  # BIDS keeps the prefix in its table
        ids = np.array(
            [name if name in known else name.removeprefix("sub-") for name in ids], object
        )
    unlisted = {loose_id(name): name for name in known - set(ids)}
    for name in ids:
        if name not in known and (twin := unlisted.get(loose_id(name))):
            sheet.refuse(
                ids == name,
                "participant",
                f"has no trials, but {twin!r} does. Write ids the same way in both tables.",
            )
    if not known & set(ids):
        raise InputError(
            f"{sheet.path}, column 'participant': no id matches one in the trials, such as "
            f"{people[0]!r}. Write ids the same way in both tables."
        )
    return ids


def read_participants(
    settings: Settings, people: list[str], frame: pd.DataFrame | None = None
) -> Participants:
    traits, groups, covariates = settings["traits"], settings["groups"], settings["covariates"]
    index = pd.Index(people, name="participant")
    if not settings["participants"] and frame is None:
        if named := traits or groups or covariates:
            raise InputError(
                f"The config names {named[0]!r}, but no table that holds it. "
                "Set 'participants' to that file."
            )
        nothing = pd.DataFrame(index=index)
        return Participants(nothing, nothing, [], [], {}, [], [])
    names: dict[str, tuple[str, ...]] = {
        name: (name,)
        for name in [*(traits or QUESTIONNAIRES), *(groups or [_DEFAULT_GROUP]), *covariates]
    }
    codes = {name: declared_codes(settings, name) for name in names}
    names["participant"] = (settings["columns"].get("participant") or "participant", *ID_HEADERS)
    if frame is None:
        sheet = Sheet(
            checked_file(settings["participants"], "participants"), Expected(names, codes)
        )
    else:
        sheet = Sheet(Path("the participants' data frame"), Expected(names, codes), frame)
    sheet.require("participant")
    for key in ("traits", "groups", "covariates"):
        for name in settings[key] or []:
            sheet.require(name, f"Correct '{key}' in the config.")
    traits = list(filter(sheet.has, QUESTIONNAIRES)) if traits is None else traits
    groups = list(filter(sheet.has, [_DEFAULT_GROUP])) if groups is None else groups
    filled = [~sheet.empty(name) for name in [*traits, *groups, *covariates]]
    sheet.keep(np.any([sheet.map("participant", bool), *filled], axis=0), "blank")
    ids = _matched_ids(sheet, people, settings["trials"])
    factors = groups + [
        name for name in covariates if name not in traits and not _holds_numbers(sheet, name)
    ]
    columns = {
        name: _levels(sheet, name)
        if name in factors
        else read_scores(sheet, name, codes[name] == [])
        for name in [*traits, *groups, *covariates]
    }
    table = pd.DataFrame(columns, index=ids)
    given = pd.DataFrame(sheet.other_columns("participant"), index=ids, dtype=str)
    return Participants(
        table.reindex(index),
        given.mask(given == "").reindex(index),
        traits,
        groups,
        levels={name: list(table[name].dropna().unique()) for name in factors},
        without_trials=sorted(set(ids) - set(people), key=natural_order),
        unlisted=sorted(set(people) - set(ids), key=natural_order),
    )
