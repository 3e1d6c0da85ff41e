"""Pooling, recovery and power."""

from movingdots.pipeline.catalogue.entries import Figure, Output

_RECOVERY = ("recovery", "recovery_fits")
_IN_COHORT = ("cohort recovery", "pooling")

TABLES = {
    "pooled": Output("Pooled estimates", ("pooling",)),
    "pooled_means": Output("The population's means", ("pooling",)),
    "trait_effects": Output("Effects of traits, groups and visits", ("pooling", "effects")),
    "reliability": Output("Reliability", ("visits", "pooling")),
    "recovery": Output("Parameter recovery", ("recovery",)),
    "recovery_fits": Output("Each synthetic person's recovery", ("recovery",)),
    "cohort_recovery": Output("Parameter recovery in the cohort's design", _IN_COHORT),
    "cohort_recovery_fits": Output("Each synthetic person's recovery in that design", _IN_COHORT),
}

FIGURES = {
    "supplementary_09": Figure(
        "Recovery of BAYES_pi", "recovery.bayes_pi", _RECOVERY, ("recovery BAYES_pi",)
    ),
    "supplementary_11": Figure(
        "Recovery of BAYES_full", "recovery.bayes_full", _RECOVERY, ("recovery BAYES_full",)
    ),
    "article_08": Figure("Recovery of BAYES", "recovery.bayes", _RECOVERY, ("recovery BAYES",)),
    "cohort_recovery": Figure(
        "Recovery in the cohort's design",
        "recovery.in_cohort",
        ("cohort_recovery", "cohort_recovery_fits"),
    ),
    "pooled_estimates": Figure(
        "Pooled against plain estimates", "pooled.against_plain", ("pooled",)
    ),
    "effects": Figure("Pooled effects", "pooled.effects", ("trait_effects",)),
    "pooled_change": Figure(
        "Pooled means at each visit", "pooled.change", ("pooled_means",), ("visits",)
    ),
    "reliability": Figure("Reliability", "pooled.reliability", ("reliability",)),
}

STUDY_FIGURES = {
    "power": Figure("Power", "power.power", ("power", "power_group", "power_change")),
    "estimation_error": Figure("Estimation error", "power.estimation_error", ("estimation_error",)),
}
