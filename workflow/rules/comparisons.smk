rule participants_table:
    """Scores, measures and BAYES parameters, a row for each person."""
    input:
        study=study_for("participants"),
        fits=fit_files("BAYES"),
        **tables("measures"),
    output:
        **tables("participants"),
    params:
        **depends_on("participants_table"),
    log:
        f"{LOGS}/participants_table.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/participants_table.py"


rule group_comparison:
    """Rank-sum tests between groups."""
    input:
        study=study_for("group_comparison"),
        **tables("participants"),
    output:
        **tables("group_comparison"),
    params:
        **depends_on("group_comparison"),
    log:
        f"{LOGS}/group_comparison.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/group_comparison.py"


rule correlations:
    """Each trait against each measure and parameter."""
    input:
        study=study_for("correlations"),
        **tables("participants"),
    output:
        **tables("correlations"),
    params:
        **depends_on("correlations"),
    log:
        f"{LOGS}/correlations.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/correlations.py"


rule model_comparison:
    """BIC differences and random-effects selection."""
    input:
        study=study_for("model_comparison"),
        **tables("fits"),
    output:
        **tables("delta_bic", "model_comparison"),
    params:
        **depends_on("model_comparison"),
    log:
        f"{LOGS}/model_comparison.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/model_comparison.py"
