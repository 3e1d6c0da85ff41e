"""Which traits, groupings and covariates can be analysed among the included people."""

from typing import NamedTuple

import pandas as pd

from movingdots.config import Settings
from movingdots.data import limits
from movingdots.data.labels import FORMULA_RULE, is_formula
from movingdots.data.levels import baseline_first
from movingdots.data.participants import Participants
from movingdots.errors import InputError
from movingdots.statistics import MIN_PAIRS

_SCHIZOTYPY = ("RISC", "SPQ")
# Effects of a 'visit' would pass for change between visits.
_RESERVED = ("participant", "visit")


class Predictors(NamedTuple):
    traits: list[str]
    groups: list[str]
    covariates: list[str]
    levels: dict[str, list[str]]
    """The baseline first."""
    left_out: dict[str, str]

    @property
    def main_trait(self) -> str | None:
        candidates = [trait for trait in self.traits if trait.upper() not in _SCHIZOTYPY]
        return min(candidates, key=lambda trait: trait.upper() != "AQ", default=None)


def _check_names(people: Participants, settings: Settings) -> None:
    for name in people.table.columns:
        if is_formula(name):
            raise InputError(f"The column name {name!r} {FORMULA_RULE}")
        if name in _RESERVED:
            raise InputError(f"{name!r} has a meaning of its own in the results. Rename it.")
        if name in people.traits and name in people.groups:
            raise InputError(f"List {name!r} under only one of 'traits' and 'groups'.")
    for name in settings["baselines"]:
        if name not in (*people.levels, "visit"):
            raise InputError(
                f"The config's 'baselines' names {name!r}, which is not among its 'groups'."
            )


def _why_no_factor(column: pd.Series) -> str | None:
    count = column.nunique()
    if count < 2:
        return f"it has {count} level(s) among the included people, and needs 2"
    if count > limits.MAX_LEVELS:
        return f"it has {count} levels, above the limit of {limits.MAX_LEVELS}"
    return "no two included people share a level" if count == column.count() > 2 else None


def usable_predictors(people: Participants, included: list[str], settings: Settings) -> Predictors:
    _check_names(people, settings)
    table, covariates = people.table.loc[included], settings["covariates"]
    unusable = {name: why for name in people.levels if (why := _why_no_factor(table[name]))}
    for name in people.traits:
        if table[name].count() < MIN_PAIRS or table[name].nunique() < 2:
            unusable[name] = (
                f"it needs {MIN_PAIRS} included people with scores that are not all equal"
            )
    traits, groups = (
        [name for name in names if name not in unusable] for names in (people.traits, people.groups)
    )
    if covariates:
        from movingdots.pooling.predictors import refuse_collinear  # slow to import

        refuse_collinear(table, [], covariates)
        for name in filter(unusable.__contains__, covariates):
            raise InputError(
                f"The covariate {name!r} cannot be used: {unusable[name]}. Correct the "
                "participants table, or take it out of 'covariates'."
            )
        refuse_collinear(table, [*traits, *groups], covariates)
    levels = {
        name: baseline_first(list(filter(set(table[name]).__contains__, listed)), name, settings)
        for name, listed in people.levels.items()
        if name not in unusable
    }
    left_out = {f"The column {name}": reason for name, reason in unusable.items()}
    return Predictors(traits, groups, covariates, levels, left_out)
