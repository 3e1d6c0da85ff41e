rule fits_table:
    """Every fit, and each parameter over people."""
    input:
        study=study_for("fits"),
        fits=fit_files(),
    output:
        **tables("fits", "parameter_summary"),
    script:
        "../scripts/fits_table.py"


rule held_out_table:
    """Every sitting's held-out log-likelihoods."""
    input:
        study=study_for("cross_validation"),
        rows=held_out_files(),
    output:
        **tables("cross_validation"),
    script:
        "../scripts/held_out_table.py"


rule predictions:
    """Each person's predicted bias, SD and detection."""
    input:
        study=study_for("predictions"),
        fits=fit_files(lambda plan: plan.families),
    output:
        **tables("predictions"),
    script:
        "../scripts/predictions.py"


rule check_model:
    """Answers the cohort's trials anew from one model's fits."""
    input:
        study=study_for("predictive_checks"),
        fits=lambda wildcards: fit_files(lambda plan: [wildcards.model])(wildcards),
    output:
        tables=f"{WORK}/checks/{{model}}.pickle",
    script:
        "../scripts/check_model.py"


rule predictive_checks:
    """Each model's predictions beside the data."""
    input:
        study=study_for("predictive_checks"),
        tables=lambda wildcards: expand(rules.check_model.output.tables, model=plan().models),
    output:
        **tables("predictive_checks", "prediction_summary", "distributions"),
    script:
        "../scripts/predictive_checks.py"


rule priors:
    """The priors of the reference model, or else of the first that has one."""
    input:
        study=study_for("priors"),
        fits=fit_files(lambda plan: plan.prior_models[:1]),
    output:
        **tables("priors"),
    script:
        "../scripts/priors.py"


rule prior_over_time:
    """The priors of a model that learns them."""
    input:
        study=study_for("prior_over_time"),
        fits=fit_files(lambda plan: plan.learning_models[:1]),
    output:
        **tables("prior_over_time"),
    script:
        "../scripts/prior_over_time.py"


rule delta_bic:
    """Each BIC minus the reference model's."""
    input:
        study=study_for("delta_bic"),
        scores=table("fits"),
    output:
        **tables("delta_bic"),
    params:
        column="bic",
    script:
        "../scripts/model_differences.py"


rule delta_heldout:
    """Each held-out log-likelihood minus the reference model's."""
    input:
        study=study_for("delta_heldout"),
        scores=table("cross_validation"),
    output:
        **tables("delta_heldout"),
    params:
        column="heldout_loglik",
    script:
        "../scripts/model_differences.py"


rule model_comparison:
    """Tests of those differences, random-effects selection, and the leader's margins."""
    input:
        unpack(tables_if_planned("delta_bic", "delta_heldout")),
        study=study_for("model_comparison"),
    output:
        **tables("model_comparison", "model_margins"),
    script:
        "../scripts/model_comparison.py"


rule recover_leader:
    """Tries whether the design can pick out the leader among one reference model's rivals."""
    input:
        **tables("model_margins"),
        study=study_for("leader_recovery"),
        fits=lambda wildcards: fit_files(lambda plan: plan.families[wildcards.model])(wildcards),
    output:
        rows=f"{WORK}/leader_recovery/{{model}}.json",
    script:
        "../scripts/recover_leader.py"


rule model_verdict:
    """Names a winner only if the cohort's own design can pick it out."""
    input:
        **tables("model_comparison", "model_margins"),
        study=study_for("model_verdict"),
        rows=lambda wildcards: expand(rules.recover_leader.output.rows, model=[*plan().families]),
        fits=fit_files(),
    output:
        **tables("leader_recovery", "model_verdict"),
    script:
        "../scripts/model_verdict.py"


rule model_recovery:
    """A named target, which is simulated and needs no cohort."""
    input:
        figures("model_recovery"),


rule compete:
    """Fits the rival models to some people who were simulated from one."""
    output:
        rows=f"{WORK}/model_recovery/{{model}}/{{first}}.json",
    params:
        people=PEOPLE_PER_JOB,
    script:
        "../scripts/compete.py"


rule confusion:
    """How often each model wins."""
    input:
        rows=lambda wildcards: expand(
            rules.compete.output.rows,
            model=recovered_models(),
            first=range(0, SETTINGS["model_recovery"]["participants"], PEOPLE_PER_JOB),
        ),
    output:
        **tables("model_recovery"),
    script:
        "../scripts/confusion.py"
