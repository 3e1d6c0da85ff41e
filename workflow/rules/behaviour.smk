rule staircases:
    """Contrast by trial."""
    input:
        study=study_for("staircases"),
    output:
        **tables("staircases"),
    params:
        **depends_on("staircases"),
    log:
        f"{LOGS}/staircases.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/staircases.py"


rule measures:
    """Each person's bias, variability, hallucinations and reaction time."""
    input:
        study=study_for("measures"),
    output:
        **tables("by_direction", "measures"),
    params:
        **depends_on("measures", "measures"),
    log:
        f"{LOGS}/measures.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/measures.py"


rule directions:
    """Means by direction, and the frequent directions against the others."""
    input:
        study=study_for("direction_summary"),
        **tables("by_direction", "measures"),
    output:
        **tables("direction_summary", "direction_tests"),
    params:
        **depends_on("directions"),
    log:
        f"{LOGS}/directions.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/directions.py"


rule no_stimulus:
    """Where people point when nothing is shown."""
    input:
        study=study_for("no_stimulus"),
    output:
        **tables("no_stimulus"),
    params:
        **depends_on("no_stimulus"),
    log:
        f"{LOGS}/no_stimulus.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/no_stimulus.py"


rule temporal:
    """Cumulative averages, their tests and their onsets."""
    input:
        study=study_for("temporal"),
    output:
        **tables("temporal", "temporal_participants", "temporal_within", "onsets", "learning"),
    params:
        **depends_on("temporal", "measures"),
    log:
        f"{LOGS}/temporal.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/temporal.py"
