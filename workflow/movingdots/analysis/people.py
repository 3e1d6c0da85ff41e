"""What is known of each person: all that is correlated, compared or exported."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from movingdots.analysis.visits import per_visit
from movingdots.data.labels import is_formula
from movingdots.fitting.result import Fit
from movingdots.models import free_parameters
from movingdots.models.definition import Model
from movingdots.pipeline.plan import Plan
from movingdots.pipeline.study import Study


def outcomes_table(
    study: Study,
    measures: pd.DataFrame,
    fits: Mapping[tuple[str, ...], Fit],
    model: Model,
) -> pd.DataFrame:
    """A row for each sitting and each measure or free parameter of the reference model."""
    plan = study.plan
    free = free_parameters(model, study.design, plan.motor_known)
    parameters = dict.fromkeys([*free, *["sigma_m"] * plan.motor_known])
    rows = []
    for sitting in measures.to_dict("records"):
        key = [sitting[column] for column in plan.keys]
        fit = fits[(*key, model.name)]
        fitted = {"sigma_m": fit.sigma_m} | fit.parameters
        rows += [(*key, name, sitting[name], None) for name in plan.measures]
        rows += [(*key, name, fitted.get(name), fit.flags.get(name)) for name in parameters]
    table = pd.DataFrame(rows, columns=[*plan.keys, "measure", "value", "flag"])
    table = table.astype({"value": float, "flag": "str"})
    return table.assign(flag=table["flag"].where(np.isfinite(table["value"])))


def flag_summary(flags: pd.Series[str]) -> dict[str, Any]:
    """How many estimates are flagged, and for what."""
    return {"flagged": flags.count(), "flags": " or ".join(sorted(set(flags.dropna()))) or None}


def descriptives_table(plan: Plan, outcomes: pd.DataFrame) -> pd.DataFrame:
    def describe(own: pd.DataFrame) -> pd.DataFrame:
        by_measure = own.groupby("measure", sort=False)
        table = by_measure["value"].agg(n="count", mean="mean", sd="std", median="median")
        table["lower_quartile"] = by_measure["value"].quantile(0.25)
        table["upper_quartile"] = by_measure["value"].quantile(0.75)
        flags = pd.DataFrame([flag_summary(rows["flag"]) for _, rows in by_measure])
        return table.reset_index().join(flags)

    return per_visit(plan, outcomes, describe)


def trait_scores_table(study: Study) -> pd.DataFrame:
    """A row for each sitting and trait, in which a trait's name cannot collide with ours.

    `group` is the person's level of the first grouping, by which figures colour them.
    """
    plan, people = study.plan, study.participants
    sittings = pd.DataFrame(plan.sittings, columns=plan.keys)
    group = sittings["participant"].map(people[plan.groups[0]]) if plan.groups else None
    scores = [
        sittings.assign(trait=trait, score=sittings["participant"].map(people[trait]), group=group)
        for trait in plan.traits
    ]
    return pd.concat(scores).dropna(subset="score")


def _inert(cell: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, str) and is_formula(cell.lstrip()):
        return f"'{cell}" if np.isnan(pd.to_numeric(cell, errors="coerce")) else cell
    return cell


def _users_columns(study: Study, ours: Collection[str]) -> pd.DataFrame:
    """Those that are analysed as they were read, and then the rest as they were given."""
    rest = study.given.drop(columns=study.participants.columns, errors="ignore")
    given = study.participants.join(rest).map(_inert)
    if study.plan.simulated:  # every table gets this label when it is written
        ours = [*ours, "source"]
        if "source" in given and given["source"].eq("simulated").all():
            given = given.drop(columns="source")
    names: list[str] = []
    for name in map(_inert, given):
        while name in (*ours, *names):
            name += " (given)"
        names.append(name)
    return given.set_axis(names, axis=1)


def participants_table(
    study: Study, measures: pd.DataFrame, outcomes: pd.DataFrame
) -> pd.DataFrame:
    """A row for each included sitting, for use in other programs."""
    keys = study.plan.keys
    fitted = outcomes[~outcomes["measure"].isin(study.plan.measures)]
    values = fitted.pivot(index=keys, columns="measure", values="value")[fitted["measure"].unique()]
    flagged = fitted.dropna(subset="flag").set_index(keys)
    flags = (flagged["measure"] + ": " + flagged["flag"]).groupby(keys).agg("; ".join)
    ours = measures.join(values, on=keys).join(flags.rename("flags"), on=keys)
    theirs = _users_columns(study, list(ours.columns))
    return pd.concat([ours[keys].join(theirs, on="participant"), ours.drop(columns=keys)], axis=1)
