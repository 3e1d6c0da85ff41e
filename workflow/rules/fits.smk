rule bessel_table:
    """Saves each fit job the import of SciPy."""
    output:
        table=f"{WORK}/bessel.npy",
    log:
        f"{LOGS}/bessel_table.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("bessel_table"),
    script:
        "../scripts/bessel_table.py"


rule fit:
    """One model for one person."""
    input:
        unpack(fit_inputs),
        bessel=rules.bessel_table.output.table,
    output:
        fit=f"{OUT}/fits/{{participant}}/{{model}}.json",
    log:
        f"{LOGS}/fit/{{participant}}/{{model}}.log",
    conda:
        ENVIRONMENT
    params:
        code=fingerprint.of_code(SCRIPTS / "fit.py"),
        effort=SETTINGS["fitting"]["effort"],
    run:
        command = fit_command(input, output, params)
        if USES_CONDA:
            shell("python {command:q} 2> {log:q}")
        else:
            run_in_worker(command, log[0], EXPORTS)


rule fits_table:
    """Every fit."""
    input:
        study=study_for("fits"),
        fits=fit_files(),
    output:
        **tables("fits"),
    log:
        f"{LOGS}/fits_table.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("fits_table"),
    script:
        "../scripts/fits_table.py"


rule predictions:
    """Predicted bias, SD and detection, beside the data's."""
    input:
        **tables("by_direction"),
        study=study_for("predictions"),
        fits=fit_files(*PREDICTED_MODELS),
    output:
        **tables("predictions", "prediction_summary"),
    log:
        f"{LOGS}/predictions.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("predictions", "measures"),
    script:
        "../scripts/predictions.py"


rule priors:
    """The priors of BAYES."""
    input:
        study=study_for("priors"),
        fits=fit_files("BAYES"),
    output:
        **tables("priors"),
    log:
        f"{LOGS}/priors.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("priors"),
    script:
        "../scripts/priors.py"
