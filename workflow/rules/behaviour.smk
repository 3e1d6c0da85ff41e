rule staircases:
    """Contrast by trial."""
    input:
        study=study_for("staircases"),
    output:
        **tables("staircases"),
    log:
        f"{LOGS}/staircases.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("staircases"),
    script:
        "../scripts/staircases.py"


rule measures:
    """Each person's bias, variability, hallucinations and reaction time."""
    input:
        study=study_for("measures"),
    output:
        **tables("by_direction", "measures"),
    log:
        f"{LOGS}/measures.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("measures", "measures"),
    script:
        "../scripts/measures.py"


rule directions:
    """Means by direction, and the frequent directions against the others."""
    input:
        **tables("by_direction", "measures"),
        study=study_for("direction_summary"),
    output:
        **tables("direction_summary", "direction_tests"),
    log:
        f"{LOGS}/directions.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("directions"),
    script:
        "../scripts/directions.py"


rule no_stimulus:
    """Where people point when nothing is shown."""
    input:
        study=study_for("no_stimulus"),
    output:
        **tables("no_stimulus"),
    log:
        f"{LOGS}/no_stimulus.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("no_stimulus"),
    script:
        "../scripts/no_stimulus.py"


rule temporal:
    """Cumulative averages, their tests and their onsets."""
    input:
        study=study_for("temporal"),
    output:
        **tables("temporal", "temporal_participants", "temporal_within", "onsets", "learning"),
    log:
        f"{LOGS}/temporal.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("temporal", "measures"),
    script:
        "../scripts/temporal.py"
