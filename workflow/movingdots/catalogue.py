"""Every table and figure of a run, and what each needs.

Snakemake loads this at start-up, so it stays light. `needs.py` says what a need means.
"""

from typing import NamedTuple


class Output(NamedTuple):
    title: str
    needs: tuple[str, ...] = ()


class Figure(NamedTuple):
    title: str
    drawing: str
    """Its module and function under `figures/`."""
    tables: tuple[str, ...]
    needs: tuple[str, ...] = ()
    """Beyond what its tables need."""

    @property
    def all_needs(self) -> list[str]:
        required = [TABLES[name] for name in self.tables if not name.endswith("?")]
        return [*(need for table in required for need in table.needs), *self.needs]


TABLES = {
    "exclusion": Output("Exclusion"),
    "staircases": Output("Staircase convergence", ("staircases",)),
    "by_direction": Output("Each person's behaviour by direction"),
    "measures": Output("Behavioural measures"),
    "direction_summary": Output("Mean behaviour by direction"),
    "direction_tests": Output("Frequent against other directions"),
    "no_stimulus": Output("Estimates with no stimulus", ("hallucinations",)),
    "temporal": Output("Temporal analysis", ("temporal",)),
    "temporal_participants": Output("Each person's ratios over time", ("temporal",)),
    "temporal_within": Output("Temporal analysis within each staircase", ("temporal",)),
    "onsets": Output("Onsets", ("temporal",)),
    "learning": Output("Tests of learning", ("temporal",)),
    "fits": Output("Model fits"),
    "participants": Output("Scores, measures and BAYES parameters"),
    "group_comparison": Output("Group comparison", ("groups",)),
    "correlations": Output("Trait correlations", ("traits",)),
    "model_comparison": Output("Model comparison", ("two models",)),
    "delta_bic": Output("Each person's BIC differences", ("two models",)),
    "priors": Output("Fitted priors", ("model BAYES",)),
    "predictions": Output("Each person's predicted behaviour", ("a predicted model",)),
    "prediction_summary": Output("Mean predicted behaviour", ("a predicted model",)),
    "pooled": Output("Pooled estimates", ("pooling",)),
    "trait_effects": Output("Trait and group effects", ("pooling", "traits or groups")),
    "recovery": Output("Parameter recovery", ("recovery",)),
    "recovery_fits": Output("Each synthetic person's recovery", ("recovery",)),
}

_TRAITS = ("participants", "correlations")
_TEMPORAL = ("temporal", "temporal_participants")
_RECOVERY = ("recovery", "recovery_fits")

FIGURES = {
    "supplementary_01": Figure("Exclusion criteria", "task.exclusion", ("exclusion",)),
    "supplementary_02": Figure("Staircase convergence", "task.staircases", ("staircases",)),
    "supplementary_03": Figure(
        "Other traits and behaviour", "traits.others_and_behaviour", _TRAITS, ("other traits",)
    ),
    "supplementary_04": Figure("Individual priors", "models.priors", ("priors",)),
    "supplementary_05": Figure(
        "Other traits and BAYES parameters",
        "traits.others_and_parameters",
        _TRAITS,
        ("other traits", "model BAYES"),
    ),
    "supplementary_06": Figure(
        "Reaction-time ratio over time", "temporal.reaction_time", _TEMPORAL, ("rt", "both kinds")
    ),
    "supplementary_07": Figure(
        "Detection ratio over time", "temporal.detection", _TEMPORAL, ("detection", "both kinds")
    ),
    "supplementary_08": Figure(
        "Hallucination ratio over time", "temporal.hallucinations", _TEMPORAL, ("hallucinations",)
    ),
    "supplementary_09": Figure(
        "Recovery of BAYES_pi", "recovery.bayes_pi", _RECOVERY, ("recovery BAYES_pi",)
    ),
    "supplementary_10": Figure(
        "Predictions of BAYES_full",
        "models.full_predictions",
        ("prediction_summary",),
        ("model BAYES_full",),
    ),
    "supplementary_11": Figure(
        "Recovery of BAYES_full", "recovery.bayes_full", _RECOVERY, ("recovery BAYES_full",)
    ),
    "article_03": Figure(
        "Behaviour by direction", "behaviour.by_trait", ("direction_summary", "no_stimulus?")
    ),
    "article_04": Figure(
        "The main trait and behaviour", "traits.main_and_behaviour", _TRAITS, ("main trait",)
    ),
    "article_06": Figure(
        "Model comparison and BAYES's predictions",
        "models.comparison",
        ("delta_bic", "model_comparison", "prediction_summary", "priors"),
        ("a rival to BAYES",),
    ),
    "article_07": Figure(
        "The main trait and BAYES parameters",
        "traits.main_and_parameters",
        _TRAITS,
        ("main trait", "model BAYES"),
    ),
    "article_08": Figure("Recovery of BAYES", "recovery.bayes", _RECOVERY, ("recovery BAYES",)),
    "groups": Figure(
        "Behaviour by direction in each group",
        "behaviour.by_group",
        ("direction_summary",),
        ("groups",),
    ),
    "pooled_estimates": Figure(
        "Pooled against plain estimates", "pooled.against_plain", ("pooled",)
    ),
}
"""A table whose name ends in ? is drawn if the run has it."""

STUDY_FIGURES = {
    "model_recovery": Figure("Model recovery", "studies.confusion", ("model_recovery",)),
    "power": Figure("Power", "studies.power", ("power",)),
    "estimation_error": Figure(
        "Estimation error", "studies.estimation_error", ("estimation_error",)
    ),
}
"""Those of the named targets, which need no cohort."""


def label(name: str) -> str:
    """How a reader refers to a figure, or else a table."""
    series, _, number = name.partition("_")
    if name in FIGURES and number.isdigit():
        return f"{series.capitalize()} Figure {int(number)}"
    return f"figures/{name}" if name in FIGURES else f"tables/{name}.csv"


def titled(name: str) -> str:
    return f"{label(name)} ({(FIGURES[name] if name in FIGURES else TABLES[name]).title})"
