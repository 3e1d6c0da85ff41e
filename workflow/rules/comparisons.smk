rule participants_table:
    """Scores, measures and BAYES parameters, a row for each person."""
    input:
        **tables("measures"),
        study=study_for("participants"),
        fits=fit_files("BAYES"),
    output:
        **tables("participants"),
    log:
        f"{LOGS}/participants_table.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("participants_table"),
    script:
        "../scripts/participants_table.py"


rule group_comparison:
    """Rank-sum tests between groups."""
    input:
        **tables("participants"),
        study=study_for("group_comparison"),
    output:
        **tables("group_comparison"),
    log:
        f"{LOGS}/group_comparison.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("group_comparison"),
    script:
        "../scripts/group_comparison.py"


rule correlations:
    """Each trait against each measure and parameter."""
    input:
        **tables("participants"),
        study=study_for("correlations"),
    output:
        **tables("correlations"),
    log:
        f"{LOGS}/correlations.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("correlations"),
    script:
        "../scripts/correlations.py"


rule model_comparison:
    """BIC differences and random-effects selection."""
    input:
        **tables("fits"),
        study=study_for("model_comparison"),
    output:
        **tables("delta_bic", "model_comparison"),
    log:
        f"{LOGS}/model_comparison.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("model_comparison"),
    script:
        "../scripts/model_comparison.py"


rule pooled:
    """The hierarchical model. With no traits or groups, its table of effects stays in work/."""
    input:
        study=study_for("pooled"),
        fits=fit_files(SETTINGS["pooling"]["model"]),
    output:
        pooled=table("pooled"),
        trait_effects=f"{WORK}/trait_effects.csv",
    log:
        f"{LOGS}/pooled.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("pooled", "pooling", "seed"),
    script:
        "../scripts/pooled.py"


rule trait_effects:
    """Publishes that table."""
    input:
        study=study_for("trait_effects"),
        trait_effects=rules.pooled.output.trait_effects,
    output:
        **tables("trait_effects"),
    log:
        f"{LOGS}/trait_effects.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("trait_effects"),
    script:
        "../scripts/trait_effects.py"
