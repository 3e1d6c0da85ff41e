"""What each need in the catalogue means, and why a cohort may not meet it."""

import pandas as pd

from movingdots.analysis.outcomes import PREDICTED_MODELS
from movingdots.config import Settings
from movingdots.data.sitting import Design
from movingdots.data.trials import STAIRCASES, low_contrast, no_stimulus, seen, settled
from movingdots.errors import InputError
from movingdots.fitting import TRIALS_PER_PARAMETER
from movingdots.models import MODELS, models_named, wanted_models
from movingdots.statistics import MIN_PAIRS


def _unmet(needs: dict[str, tuple[object, str]]) -> dict[str, str]:
    return {need: reason for need, (met, reason) in needs.items() if not met}


def _lacking_in_trials(trials: pd.DataFrame) -> dict[str, str]:
    low, detection = low_contrast(trials), trials["detected"].notna().any()
    staircases = trials[trials["condition"].isin(STAIRCASES)]
    no_answers = "the trials have no detection answers"
    lacking = _unmet(
        {
            "rt": (low["rt"].notna().any(), "the trials have no reaction times"),
            "detection": (detection, no_answers),
            "hallucinations": (
                detection and len(no_stimulus(trials)),
                no_answers
                if len(no_stimulus(trials))
                else "there are no trials without a stimulus",
            ),
            "staircases": (
                staircases["contrast"].notna().any(),
                "the trials have no contrasts"
                if len(staircases)
                else "there are no staircase trials",
            ),
            "both kinds": (
                low["frequent"].nunique() == 2,
                "it needs both frequent and other directions",
            ),
        }
    )
    ratios = "both kinds" not in lacking and not {"rt", "detection"} <= set(lacking)
    if not ratios and "hallucinations" in lacking:
        lacking["temporal"] = (
            "it needs reaction times or detection answers, at frequent and other directions"
        )
    return lacking


def _lacking_in_models(
    settings: Settings, design: Design, lacking: dict[str, str]
) -> dict[str, str]:
    wanted = wanted_models(settings, design)
    recovered = models_named(settings["recovery"]["models"], "recovery.models")
    reasons: dict[str, str | None] = {}
    for name, model in MODELS.items():
        reason = model.unsupported(design) or (
            lacking.get("hallucinations") if model.detects else None
        )
        reasons[f"model {name}"] = (
            reason if model in wanted else f"{name} is not among the config's models"
        )
        reasons[f"recovery {name}"] = (
            None if model in recovered else f"{name} is not among recovery.models"
        )
    fitted = [model for name, model in MODELS.items() if not reasons[f"model {name}"]]
    if not fitted:
        raise InputError(
            f"The config's 'models' cannot be fitted: {reasons[f'model {wanted[0].name}']}. "
            "Add BAYES."
        )
    detecting = sum(model.detects for model in fitted)
    rivals = len(fitted) - detecting > 1
    return {need: reason for need, reason in reasons.items() if reason} | _unmet(
        {
            "two models": (rivals or detecting > 1, "no two models are fitted to the same trials"),
            "a rival to BAYES": (rivals, "no other model is fitted to BAYES's trials"),
            "a predicted model": (
                any(model.name in PREDICTED_MODELS for model in fitted),
                f"neither {' nor '.join(PREDICTED_MODELS)} is fitted",
            ),
            "recovery": (recovered, "recovery.models is empty"),
        }
    )


def unmet_needs(
    trials: pd.DataFrame,
    design: Design,
    traits: list[str],
    main_trait: str | None,
    groups: list[str],
    settings: Settings,
) -> dict[str, str]:
    """Each with its reason. `trials` are the included people's."""
    lacking = _lacking_in_trials(trials)
    lacking |= _lacking_in_models(settings, design, lacking)
    pooled = MODELS[settings["pooling"]["model"]]
    counts = seen(settled(low_contrast(trials))).groupby("participant").size()
    fittable = (counts >= TRIALS_PER_PARAMETER * len(pooled.parameters)).sum()
    no_traits = "there are no questionnaire scores to use"
    return lacking | _unmet(
        {
            "traits": (traits, no_traits),
            "main trait": (
                main_trait,
                "there is no trait other than RISC and SPQ" if traits else no_traits,
            ),
            "other traits": (
                set(traits) - {main_trait},
                f"there is no trait other than {main_trait}",
            ),
            "traits or groups": (traits or groups, "there are no traits or groups"),
            "pooling": (
                f"model {pooled.name}" not in lacking and fittable >= MIN_PAIRS,
                lacking.get(
                    f"model {pooled.name}",
                    f"pooling needs {MIN_PAIRS} people with a {pooled.name} fit",
                ),
            ),
            "groups": (groups, "there is no column that splits the cohort in two"),
        }
    )
