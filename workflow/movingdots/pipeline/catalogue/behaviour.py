"""Behaviour, and the plain tests of traits and groups."""

from movingdots.pipeline.catalogue.entries import Figure, Output

_TRAITS = ("outcomes", "trait_scores", "correlations")
_TEMPORAL = ("temporal", "temporal_participants")

TABLES = {
    "exclusion": Output("Exclusion"),
    "accounting": Output("What became of every row and person"),
    "staircases": Output("Staircase convergence", ("staircases",)),
    "by_direction": Output("Each person's behaviour by direction"),
    "measures": Output("Behavioural measures"),
    "direction_summary": Output("Mean behaviour by direction"),
    "direction_tests": Output("Frequent against other directions", ("frequent",)),
    "no_stimulus": Output("Estimates with no stimulus", ("hallucinations",)),
    "temporal": Output("Temporal analysis", ("temporal",)),
    "temporal_participants": Output("Each person's ratios over time", ("temporal",)),
    "temporal_within": Output("Temporal analysis within each staircase", ("temporal",)),
    "onsets": Output("Onsets", ("temporal",)),
    "learning": Output("Tests of learning", ("temporal",)),
    "participants": Output("Each person's own columns, measures and parameters"),
    "outcomes": Output("Each measure and parameter that is tested, with its flag"),
    "descriptives": Output("The cohort's measures and parameters"),
    "trait_scores": Output("Trait scores", ("traits",)),
    "change": Output("Plain tests of change between visits", ("visits",)),
    "group_comparison": Output("Group comparison", ("groups",)),
    "correlations": Output("Trait correlations", ("traits",)),
}

FIGURES = {
    "supplementary_01": Figure(
        "Exclusion criteria", "task.exclusion", ("exclusion",), ("high contrast",)
    ),
    "supplementary_02": Figure("Staircase convergence", "task.staircases", ("staircases",)),
    "supplementary_03": Figure(
        "Other traits and behaviour", "traits.others_and_behaviour", _TRAITS, ("other traits",)
    ),
    "supplementary_05": Figure(
        "Other traits and the model's parameters",
        "traits.others_and_parameters",
        _TRAITS,
        ("other traits", "free parameters"),
    ),
    "supplementary_06": Figure(
        "Reaction-time ratio over time", "temporal.reaction_time", _TEMPORAL, ("rt", "both kinds")
    ),
    "supplementary_07": Figure(
        "Detection ratio over time", "temporal.detection", _TEMPORAL, ("detection", "both kinds")
    ),
    "supplementary_08": Figure(
        "Hallucination ratio over time",
        "temporal.hallucinations",
        _TEMPORAL,
        ("hallucinations", "frequent"),
    ),
    "article_03": Figure(
        "Behaviour by direction", "behaviour.by_trait", ("direction_summary", "no_stimulus?")
    ),
    "article_04": Figure(
        "The main trait and behaviour", "traits.main_and_behaviour", _TRAITS, ("main trait",)
    ),
    "article_07": Figure(
        "The main trait and the model's parameters",
        "traits.main_and_parameters",
        _TRAITS,
        ("main trait", "free parameters"),
    ),
    "groups": Figure(
        "Behaviour by direction in each group",
        "behaviour.by_group",
        ("direction_summary",),
        ("groups",),
    ),
    "visits": Figure(
        "Behaviour by direction at each visit",
        "behaviour.by_visit",
        ("direction_summary",),
        ("visits",),
    ),
}
