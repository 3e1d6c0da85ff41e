"""The tables of the hierarchical model."""

import pandas as pd

from movingdots.analysis.between_people import ordered_levels
from movingdots.analysis.fits import Fits
from movingdots.config import Settings
from movingdots.models import MODELS
from movingdots.pipeline.study import Study
from movingdots.pooling.hierarchy import Hierarchy
from movingdots.pooling.person import Person
from movingdots.statistics import MIN_PAIRS

_EFFECT_COLUMNS = [
    "trait",
    "parameter",
    "slope",
    "lower",
    "upper",
    "per",
    "n",
    "effective_draws",
    "converged",
]


def _covariates(study: Study, people: pd.DataFrame) -> dict[str, tuple["pd.Series[float]", str]]:
    """Each trait and grouping as numbers, with what one unit of them is."""
    covariates = {name: (people[name] / people[name].std(), "SD") for name in study.plan.traits}
    for name in study.plan.groups:
        first, second = ordered_levels(study.participants[name])
        covariates[name] = (
            people[name].map({first: 0.0, second: 1.0}),
            f"group {second} minus group {first}",
        )
    return covariates


def pooled_tables(
    study: Study, fits: Fits, settings: Settings
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Estimates beside the plain ones, and effects, for everyone who has a plain fit."""
    plain = {name: fit for (name, _), fit in fits.items() if not fit.skipped}
    people = {name: Person(study.responses(name), fit) for name, fit in plain.items()}
    hierarchy = Hierarchy(MODELS[study.plan.pooled_model], people, settings["seed"])
    pooled = hierarchy.estimates()
    pooled["plain"] = [
        (plain[name].parameters | {"sigma_m": plain[name].sigma_m})[parameter]
        for name, parameter in zip(pooled["participant"], pooled["parameter"], strict=True)
    ]
    effects = [
        hierarchy.effects(values).assign(trait=name, per=unit)
        for name, (values, unit) in _covariates(study, study.participants.loc[list(plain)]).items()
        if values.count() >= MIN_PAIRS and values.nunique() > 1
    ]
    return pooled, (pd.concat(effects) if effects else pd.DataFrame()).reindex(
        columns=_EFFECT_COLUMNS
    )
