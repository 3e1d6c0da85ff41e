"""Decides which analyses a cohort's data can support."""

import pandas as pd

from movingdots.analysis.outcomes import BAYES_PARAMETERS, MEASURES
from movingdots.config import Settings
from movingdots.data.cohort import Cohort
from movingdots.data.labels import FORMULA_RULE, is_formula
from movingdots.data.sitting import Design
from movingdots.data.trials import CONDITIONS, low_contrast, seen, settled
from movingdots.errors import InputError
from movingdots.models import MODELS, wanted_models
from movingdots.pipeline import catalogue
from movingdots.pipeline.needs import unmet_needs
from movingdots.pipeline.plan import Plan
from movingdots.simulation.design import PAPER, RUN_LENGTH
from movingdots.statistics import MIN_PAIRS

_SCHIZOTYPY = ("RISC", "SPQ")


def _usable_columns(
    cohort: Cohort, included: list[str]
) -> tuple[list[str], list[str], dict[str, str]]:
    """The traits and groupings that can be analysed, and why the others cannot."""
    people, left_out = cohort.participants, {}
    table = people.table.loc[included]
    for name in [*people.traits, *people.groups]:
        if is_formula(name):
            raise InputError(f"The column name {name!r} {FORMULA_RULE}")
        taken = name in (*MEASURES, *BAYES_PARAMETERS, "sigma_m", "participant", "source", "all")
        if taken or (name in people.traits and name in people.groups):
            raise InputError(
                f"{name!r} already names another column of the results. "
                "Rename it, and list it under only one of 'traits' and 'groups'."
            )
    for name in people.traits:
        if table[name].count() < MIN_PAIRS or table[name].nunique() < 2:
            left_out[name] = (
                f"it needs {MIN_PAIRS} included people with scores that are not all equal"
            )
    for name in people.groups:
        if (levels := table[name].nunique()) != 2:
            left_out[name] = f"it has {levels} level(s) among the included people, not 2"
    traits, groups = (
        [n for n in names if n not in left_out] for names in (people.traits, people.groups)
    )
    return traits, groups, {f"The column {name}": reason for name, reason in left_out.items()}


def _notes(cohort: Cohort, included: list[str], columns: list[str]) -> list[str]:
    people, trials = cohort.participants, cohort.trials
    table = people.table.loc[included]
    past_burn_in = set(seen(settled(low_contrast(trials)))["participant"])
    lists = {
        "In the participants table but without trials": people.without_trials,
        "With trials but not in the participants table": people.unlisted,
        "With no seen low-contrast trial after the burn-in": [
            p for p in included if p not in past_burn_in
        ],
        **{
            f"Included but without {name}": list(table.index[table[name].isna()])
            for name in columns
        },
    }
    return [
        f"{what}: {', '.join(ids) if len(ids) <= 10 else f'{len(ids)} people'}."
        for what, ids in lists.items()
        if ids
    ]


def _is_paper_design(trials: pd.DataFrame, design: Design, settings: Settings) -> bool:
    typical_length = trials.groupby("participant").size().median()
    return bool(
        design == PAPER
        and set(trials["condition"]) == set(CONDITIONS) - {"low"}
        and abs(typical_length - RUN_LENGTH) < 0.05 * RUN_LENGTH
        and settings["design"]["burn_in"] == 170
    )


def make_plan(cohort: Cohort, exclusion: pd.DataFrame, settings: Settings) -> Plan:
    included = list(exclusion.loc[exclusion["included"], "participant"])
    trials = cohort.trials[cohort.trials["participant"].isin(included)]
    if seen(settled(low_contrast(trials))).empty:
        raise InputError(
            f"{settings['trials']}: no included participant has a seen low-contrast trial "
            f"after the first {settings['design']['burn_in']}. Check 'conditions', "
            f"or lower design: {{burn_in: ...}}."
        )
    directions = sorted(low_contrast(trials)["direction"].unique().tolist())
    design = Design(tuple(directions), tuple(settings["design"]["frequent_directions"]))
    traits, groups, left_out = _usable_columns(cohort, included)
    candidates = sorted(
        (t for t in traits if t.upper() not in _SCHIZOTYPY), key=lambda t: t.upper() != "AQ"
    )
    main_trait = next(iter(candidates), None)

    lacking = unmet_needs(trials, design, traits, main_trait, groups, settings)

    def supported(name: str, needs: list[str]) -> bool:
        reason = next((lacking[need] for need in needs if need in lacking), None)
        if reason:
            left_out[name] = reason
        return not reason

    models = [
        n
        for n in MODELS
        if MODELS[n] in wanted_models(settings, design)
        and supported(f"The model {n}", [f"model {n}"])
    ]
    measures = [
        name for name, m in MEASURES.items() if supported(f"The measure {name}", list(m.needs))
    ]
    figures = [
        name
        for name, figure in catalogue.FIGURES.items()
        if supported(catalogue.titled(name), catalogue.all_needs(figure))
    ]
    tables = [
        name
        for name, table in catalogue.TABLES.items()
        if supported(catalogue.titled(name), list(table.needs))
    ]
    contained: dict[str, str | None] = {}
    for name in (queue := list(models)):
        smaller = MODELS[name].contained(design)
        contained[name] = smaller.name if smaller else None
        queue += [smaller.name] if smaller else []
    return Plan(
        cohort=settings["cohort"],
        simulated=cohort.simulated,
        included=included,
        excluded=list(exclusion.loc[~exclusion["included"], "participant"]),
        directions=directions,
        frequent_directions=list(design.frequent),
        paper_design=_is_paper_design(trials, design, settings),
        traits=traits,
        main_trait=main_trait,
        groups=groups,
        models=models,
        contained=contained,
        reference_model=models[0],
        sittings=[[participant] for participant in included],
        measures=measures,
        tables=tables,
        figures=figures,
        lacking=lacking,
        left_out=left_out,
        notes=_notes(cohort, included, [*traits, *groups]),
    )
