"""Pooling, recovery and power."""

from movingdots.pipeline.catalogue.entries import Figure, Output

_RECOVERY = ("recovery", "recovery_fits")

TABLES = {
    "pooled": Output("Pooled estimates", ("pooling",)),
    "trait_effects": Output("Trait and group effects", ("pooling", "traits or groups")),
    "recovery": Output("Parameter recovery", ("recovery",)),
    "recovery_fits": Output("Each synthetic person's recovery", ("recovery",)),
}

FIGURES = {
    "supplementary_09": Figure(
        "Recovery of BAYES_pi", "recovery.bayes_pi", _RECOVERY, ("recovery BAYES_pi",)
    ),
    "supplementary_11": Figure(
        "Recovery of BAYES_full", "recovery.bayes_full", _RECOVERY, ("recovery BAYES_full",)
    ),
    "article_08": Figure("Recovery of BAYES", "recovery.bayes", _RECOVERY, ("recovery BAYES",)),
    "pooled_estimates": Figure(
        "Pooled against plain estimates", "pooled.against_plain", ("pooled",)
    ),
}

STUDY_FIGURES = {
    "power": Figure("Power", "power.power", ("power",)),
    "estimation_error": Figure("Estimation error", "power.estimation_error", ("estimation_error",)),
}
