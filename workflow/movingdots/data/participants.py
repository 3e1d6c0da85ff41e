"""The optional table of questionnaire scores and groups."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.data.labels import (
    FORMULA_RULE,
    ID_HEADERS,
    is_formula,
    loose_id,
    natural_order,
    read_ids,
)
from movingdots.data.sheet import MISSING, Sheet, value_key
from movingdots.data.sources import checked_file
from movingdots.data.units import CODE_RULE
from movingdots.errors import InputError

QUESTIONNAIRES = ("AQ", "RISC", "SPQ")
_DEFAULT_GROUP = "background_luminance"


class Participants(NamedTuple):
    table: pd.DataFrame
    """A row for each id that has trials, with a column for each trait and grouping."""
    traits: list[str]
    groups: list[str]
    without_trials: list[str]
    unlisted: list[str]


def _scores(sheet: Sheet, trait: str) -> Array:
    scores = sheet.numbers(trait, may_be_large=True)
    coded = np.isin(scores, (-9999, -999, -99, -9, 99, 999, 9999))
    others = scores[~coded & ~np.isnan(scores)]
    # 99 is a fine IQ: it is a code only if it lies far from the other scores.
    if len(others):
        coded &= np.abs(scores - np.median(others)) > 1.5 * np.ptp(others)
        coded &= (len(others) >= 5) | (np.abs(scores) > 99)
    negative = (scores < 0) & (trait.upper() in QUESTIONNAIRES)
    if negative.any() and np.ptp(scores[negative]) == 0 and scores[negative][0] % 1 == 0:
        coded |= negative  # standardised scores would have several negative values
    sheet.refuse(coded, trait, CODE_RULE)
    return scores


def _levels(sheet: Sheet, group: str, named: bool) -> Array:
    sheet.refuse(sheet.map(group, is_formula), group, FORMULA_RULE)
    # 'none' is a level like any other, as of a medication.
    absent = sheet.map(group, lambda text: text.casefold() in MISSING - {"none"})
    keys = pd.Series(sheet.map(group, value_key, object)).mask(absent)
    if keys.nunique() > 2:
        absent |= sheet.empty(group)
        keys = keys.mask(absent)
    if named:
        sheet.refuse(
            (pd.factorize(keys)[0] > 1),
            group,
            "is a third level, and groups are compared in pairs. Correct it, or leave it empty.",
        )
    spellings = pd.Series(sheet.text(group), dtype=str).str.replace(
        r"^(\d+),(\d+)$", r"\1.\2", regex=True
    )
    return spellings.groupby(keys).transform("min").mask(absent).to_numpy(object)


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


def read_participants(settings: Settings, people: list[str]) -> Participants:
    traits, groups = settings["traits"], settings["groups"]
    index = pd.Index(people, name="participant")
    if not settings["participants"]:
        if traits or groups:
            raise InputError(
                f"The config names {(traits or groups)[0]!r}, but no table that holds it. "
                "Set 'participants' to that file."
            )
        return Participants(pd.DataFrame(index=index), [], [], [], [])
    names: dict[str, tuple[str, ...]] = {
        name: (name,) for name in [*(traits or QUESTIONNAIRES), *(groups or [_DEFAULT_GROUP])]
    }
    names["participant"] = (settings["columns"].get("participant") or "participant", *ID_HEADERS)
    sheet = Sheet(checked_file(settings["participants"], "participants"), names)
    sheet.require("participant")
    for key in ("traits", "groups"):
        for name in settings[key] or []:
            sheet.require(name, f"Correct '{key}' in the config.")
    traits = list(filter(sheet.has, QUESTIONNAIRES)) if traits is None else traits
    named = groups is not None
    groups = groups if named else list(filter(sheet.has, [_DEFAULT_GROUP]))
    filled = [~sheet.empty(name) for name in [*traits, *groups]]
    sheet.keep(np.any([sheet.map("participant", bool), *filled], axis=0))
    ids = _matched_ids(sheet, people, settings["trials"])
    columns = {name: _levels(sheet, name, named) for name in groups}
    columns |= {name: _scores(sheet, name) for name in traits}
    return Participants(
        pd.DataFrame(columns, index=ids).reindex(index),
        traits,
        groups,
        without_trials=sorted(set(ids) - set(people), key=natural_order),
        unlisted=sorted(set(people) - set(ids), key=natural_order),
    )
