"""What each need in the catalogue means, and why a cohort may not meet it."""

import pandas as pd

from movingdots.config import Settings
from movingdots.data.sitting import Design
from movingdots.data.trials import (
    STAIRCASES,
    high_contrast,
    keys_of,
    low_contrast,
    no_stimulus,
    seen,
    settled,
)
from movingdots.fitting import TRIALS_PER_PARAMETER
from movingdots.models import free_parameters
from movingdots.pipeline.chosen_models import ChosenModels
from movingdots.pipeline.predictors import Predictors
from movingdots.pooling import MOST_PARAMETERS
from movingdots.statistics import MIN_PAIRS

Needs = dict[str, str | None]
"""Each need with the reason why it is not met, or None if it is."""


def _judged(needs: dict[str, tuple[object, str]]) -> Needs:
    return {need: None if met else reason for need, (met, reason) in needs.items()}


def needs_of_trials(trials: pd.DataFrame, design: Design) -> Needs:
    """`trials` are the included sittings'."""
    low, detection = low_contrast(trials), trials["detected"].notna().any()
    staircases, blanks = trials[trials["condition"].isin(STAIRCASES)], len(no_stimulus(trials))
    no_answers = "the trials have no detection answers"
    timed, both_kinds = low["rt"].notna().any(), low["frequent"].nunique() == 2
    no_frequent = "the design has no frequent directions"
    return _judged(
        {
            "rt": (timed, "the trials have no reaction times"),
            "detection": (detection, no_answers),
            "hallucinations": (
                detection and blanks,
                no_answers if blanks else "there are no trials without a stimulus",
            ),
            "staircases": (
                staircases["contrast"].notna().any(),
                "the trials have no contrasts"
                if len(staircases)
                else "there are no staircase trials",
            ),
            "high contrast": (len(high_contrast(trials)), "there are no high-contrast trials"),
            "frequent": (design.frequent, no_frequent),
            "visits": (
                "visit" in trials and (trials.groupby("participant")["visit"].nunique() > 1).any(),
                "no one has two included visits",
            ),
            "both kinds": (
                both_kinds,
                "it needs both frequent and other directions" if design.frequent else no_frequent,
            ),
            "temporal": (
                design.frequent
                and ((both_kinds and (timed or detection)) or (detection and blanks)),
                "it needs reaction times or detection answers, at frequent and other directions"
                if design.frequent
                else no_frequent,
            ),
        }
    )


def needs_of_models(
    models: ChosenModels, design: Design, motor_known: bool, settings: Settings
) -> Needs:
    reference, families = models.reference.name, models.families
    needs: dict[str, tuple[object, str]] = {
        "two models": (
            len(families) < len(models.fitted),
            "no two models are fitted to the same trials",
        ),
        "a rival": (
            len(families[reference]) > 1,
            f"no other model is fitted to {reference}'s trials",
        ),
        "free parameters": (
            free_parameters(models.reference, design, motor_known),
            f"every parameter of {reference} is fixed",
        ),
        "a prior": (models.with_prior(), "no fitted model has a prior"),
        "a learned prior": (models.with_prior(learned=True), "no fitted model learns its prior"),
        "cross-validation": (settings["cross_validation"]["folds"], "cross_validation.folds is 0"),
    }
    for name in models.available:
        unwanted = f"{name} is not among the config's models"
        needs[f"model {name}"] = name in models.fitted, models.unsupported.get(name, unwanted)
    return _judged(needs)


def needs_of_recovery(models: ChosenModels, design: Design, settings: Settings) -> Needs:
    listed = {
        f"recovery {name}": (name in models.recovered, f"{name} is not among recovery.models")
        for name in models.available
    }
    needs = {
        "recovery": (
            design.frequent or {*models.recovered} & {*models.fitted},
            "this study has neither the paper's design nor any of recovery.models",
        ),
        "cohort recovery": (settings["trials"], "the cohort is simulated in the paper's design"),
    }
    if not models.recovered:
        needs = dict.fromkeys(needs, (False, "recovery.models is empty"))
    return _judged({**listed, **needs})


def needs_of_pooling(
    trials: pd.DataFrame, design: Design, models: ChosenModels, motor_known: bool
) -> Needs:
    name = models.pooled.name
    if name not in models.fitted:
        return {"pooling": models.unsupported.get(name, f"{name} is not among the config's models")}
    count = len(free_parameters(models.pooled, design, motor_known))
    if not count:
        return {"pooling": f"the config fixes every parameter of {name}"}
    if count > MOST_PARAMETERS:
        return {"pooling": f"pooling takes {MOST_PARAMETERS} parameters, and {name} has {count}"}
    trial_counts = seen(settled(low_contrast(trials))).groupby(keys_of(trials)).size()
    people = (trial_counts >= TRIALS_PER_PARAMETER * count).groupby("participant").any().sum()
    return _judged(
        {"pooling": (people >= MIN_PAIRS, f"pooling needs {MIN_PAIRS} people with a {name} fit")}
    )


def needs_of_people(predictors: Predictors) -> Needs:
    traits, main_trait, groups = predictors.traits, predictors.main_trait, predictors.groups
    no_traits = "there are no questionnaire scores to use"
    return _judged(
        {
            "traits": (traits, no_traits),
            "main trait": (
                main_trait,
                "there is no trait other than RISC and SPQ" if traits else no_traits,
            ),
            "other traits": (
                set(traits) - {main_trait},
                f"there is no trait other than {main_trait}" if traits else no_traits,
            ),
            "groups": (groups, "there is no column that splits the cohort into groups"),
        }
    )
