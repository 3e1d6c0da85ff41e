from movingdots.analysis.outcomes import PREDICTED_MODELS


def recovered_models():
    """Imports NumPy, so only a run of model recovery calls it."""
    from movingdots.simulation.model_recovery import competitors

    return list(competitors(SETTINGS))


rule fits_table:
    """Every fit."""
    input:
        study=study_for("fits"),
        fits=fit_files(),
    output:
        **tables("fits"),
    script:
        "../scripts/fits_table.py"


rule predictions:
    """Predicted bias, SD and detection, beside the data's."""
    input:
        **tables("by_direction"),
        study=study_for("predictions"),
        fits=fit_files(lambda plan: PREDICTED_MODELS),
    output:
        **tables("predictions", "prediction_summary"),
    script:
        "../scripts/predictions.py"


rule priors:
    """The priors of the reference model."""
    input:
        study=study_for("priors"),
        fits=fit_files(reference_model),
    output:
        **tables("priors"),
    script:
        "../scripts/priors.py"


rule model_comparison:
    """BIC differences and random-effects selection."""
    input:
        **tables("fits"),
        study=study_for("model_comparison"),
    output:
        **tables("delta_bic", "model_comparison"),
    script:
        "../scripts/model_comparison.py"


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
