"""Decides which analyses a cohort's data can support."""

from dataclasses import replace

import pandas as pd

from movingdots.analysis.outcomes import MEASURES
from movingdots.config import Settings
from movingdots.data.account import account
from movingdots.data.cohort import Cohort
from movingdots.data.directions import bin_centres
from movingdots.data.exclusion import MIN_HIGH_CONTRAST, of_included
from movingdots.data.levels import baseline_first, by_columns, in_order
from movingdots.data.sitting import Design
from movingdots.data.trials import CONDITIONS, high_contrast, keys_of, low_contrast, seen, settled
from movingdots.errors import InputError
from movingdots.pipeline import catalogue, needs
from movingdots.pipeline.chosen_models import choose_models
from movingdots.pipeline.notes import design_notes, notes
from movingdots.pipeline.plan import Plan
from movingdots.pipeline.predictors import usable_predictors
from movingdots.simulation.design import PAPER, RUN_LENGTH


def _design(cohort: Cohort, trials: pd.DataFrame, settings: Settings) -> Design:
    low, design = low_contrast(trials), settings["design"]
    scored = cohort.columns.loc[settled(low).index, by_columns(settings)]
    return Design(
        () if cohort.continuous else tuple(sorted(low["direction"].unique().tolist())),
        tuple(design["frequent_directions"]),
        design["period"],
        {name: tuple(in_order(scored[name].unique())) for name in scored.columns},
    )


def _is_paper_design(trials: pd.DataFrame, design: Design, settings: Settings) -> bool:
    typical_length = trials.groupby(keys_of(trials)).size().median()
    return bool(
        replace(design, levels={}) == PAPER
        and set(trials["condition"].unique()) == set(CONDITIONS) - {"low"}
        and abs(typical_length - RUN_LENGTH) < 0.05 * RUN_LENGTH
        and settings["design"]["burn_in"] == 170
    )


def make_plan(cohort: Cohort, exclusion: pd.DataFrame, settings: Settings) -> tuple[Plan, Design]:
    trials, keys = cohort.trials[of_included(cohort.trials, exclusion)], keys_of(cohort.trials)
    sittings = exclusion.loc[exclusion["included"], keys]
    included = list(sittings["participant"].unique())
    if seen(settled(low_contrast(trials))).empty:
        raise InputError(
            f"{settings['trials']}: no included participant has a seen low-contrast trial "
            f"after the first {settings['design']['burn_in']}. Check 'conditions', "
            f"or lower design: {{burn_in: ...}}."
        )
    design = _design(cohort, trials, settings)
    attended = set(sittings["visit"]) if cohort.visits else set()
    visits = baseline_first([v for v in cohort.visits if v in attended], "visit", settings)
    predictors = usable_predictors(cohort.participants, included, settings)
    with_motor_noise = seen(high_contrast(trials)).groupby(keys).size() >= MIN_HIGH_CONTRAST
    motor_known = bool(with_motor_noise.sum() == len(sittings))
    unmet = needs.needs_of_trials(trials, design) | needs.needs_of_people(predictors)
    models = choose_models(settings, design, unmet["hallucinations"])
    unmet |= needs.needs_of_models(models, design, motor_known, settings)
    unmet |= needs.needs_of_recovery(models, design, settings)
    unmet |= needs.needs_of_pooling(trials, design, models, motor_known)
    effects = predictors.traits or predictors.groups or not unmet["visits"]
    unmet["effects"] = None if effects else "there are no traits, groups or visits"
    left_out = predictors.left_out | {
        f"The model {n}": why for n, why in models.unsupported.items()
    }

    def supported(name: str, wanted: list[str]) -> bool:
        if reason := next(filter(None, map(unmet.get, wanted)), None):
            left_out[name] = reason
        return not reason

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
    plan = Plan(
        cohort=settings["cohort"],
        simulated=cohort.simulated,
        included=included,
        excluded=list(pd.Index(cohort.people).difference(included, sort=False)),
        sittings=sittings.to_numpy().tolist(),
        visits=visits,
        period=design.period,
        continuous=cohort.continuous,
        directions=list(design.directions) or bin_centres(settings["design"]),
        frequent_directions=list(design.frequent),
        motor_known=motor_known,
        paper_design=_is_paper_design(trials, design, settings),
        traits=predictors.traits,
        main_trait=predictors.main_trait,
        groups=predictors.groups,
        covariates=predictors.covariates,
        levels=predictors.levels,
        models=list(models.fitted),
        contained=models.contained(design),
        reference_model=models.reference.name,
        pooled_model=models.pooled.name,
        families=models.families,
        prior_models=models.with_prior(),
        learning_models=models.with_prior(learned=True),
        measures=measures,
        tables=tables,
        figures=figures,
        lacking={need: reason for need, reason in unmet.items() if reason},
        left_out=left_out,
        notes=notes(cohort, exclusion, predictors)
        + (design_notes(trials, settings["design"]) if cohort.continuous else []),
        account=account(cohort, exclusion),
    )
    return plan, design
