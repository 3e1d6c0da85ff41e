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


rule directions:
    """Means by direction, and the frequent directions against the others."""
    input:
        **tables("by_direction", "measures"),
        study=study_for("direction_summary"),
    output:
        **tables("direction_summary", "direction_tests"),
    script:
        "../scripts/directions.py"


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


rule participants_table:
    """Scores, measures and the reference model's parameters, a row for each person."""
    input:
        **tables("measures"),
        study=study_for("participants"),
        fits=fit_files(reference_model),
    output:
        **tables("participants"),
    script:
        "../scripts/participants_table.py"


rule group_comparison:
    """Rank-sum tests between groups."""
    input:
        **tables("participants"),
        study=study_for("group_comparison"),
    output:
        **tables("group_comparison"),
    script:
        "../scripts/group_comparison.py"


rule correlations:
    """Each trait against each measure and parameter."""
    input:
        **tables("participants"),
        study=study_for("correlations"),
    output:
        **tables("correlations"),
    script:
        "../scripts/correlations.py"
