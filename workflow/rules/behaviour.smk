rule staircases:
    """Contrast by trial."""
    input:
        study=study_for("staircases"),
    output:
        **tables("staircases"),
    script:
        "../scripts/staircases.py"


rule measures:
    """Each person's bias, variability, hallucinations and reaction time."""
    input:
        study=study_for("measures"),
    output:
        **tables("by_direction", "measures"),
    script:
        "../scripts/measures.py"


rule direction_summary:
    """Means by direction."""
    input:
        **tables("by_direction"),
        study=study_for("direction_summary"),
    output:
        **tables("direction_summary"),
    script:
        "../scripts/direction_summary.py"


rule direction_tests:
    """The frequent directions against the others."""
    input:
        **tables("by_direction", "measures"),
        study=study_for("direction_tests"),
    output:
        **tables("direction_tests"),
    script:
        "../scripts/direction_tests.py"


rule no_stimulus:
    """Where people point when nothing is shown."""
    input:
        study=study_for("no_stimulus"),
    output:
        **tables("no_stimulus"),
    script:
        "../scripts/no_stimulus.py"


rule temporal:
    """Cumulative averages, their tests and their onsets."""
    input:
        study=study_for("temporal"),
    output:
        **tables("temporal", "temporal_participants", "temporal_within", "onsets", "learning"),
    script:
        "../scripts/temporal.py"


rule outcomes:
    """Each person's measures and parameters, under the reference model."""
    input:
        **tables("measures"),
        fits=fit_files(reference_model),
        study=study_for("outcomes"),
    output:
        **tables("outcomes", "descriptives", "participants"),
    script:
        "../scripts/outcomes.py"


rule group_comparison:
    """Rank tests between groups."""
    input:
        **tables("outcomes"),
        study=study_for("group_comparison"),
    output:
        **tables("group_comparison"),
    script:
        "../scripts/group_comparison.py"


rule correlations:
    """Each trait against each measure and parameter."""
    input:
        **tables("outcomes"),
        study=study_for("correlations"),
    output:
        **tables("correlations", "trait_scores"),
    script:
        "../scripts/correlations.py"


rule change:
    """Each later visit against the first."""
    input:
        **tables("outcomes"),
        study=study_for("change"),
    output:
        **tables("change"),
    script:
        "../scripts/change.py"
