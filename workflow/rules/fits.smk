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
    """One model for one person. `shell` starts in a third of the time of `script`."""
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
    shell:
        '"$PYTHON" "$SCRIPTS/fit.py" {params.effort} {input.bessel:q} {input.responses:q} '
        "{output.fit:q} {input.contained:q} 2> {log:q}"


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
