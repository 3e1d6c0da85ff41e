rule bessel_table:
    """Saves each fit job the import of SciPy."""
    output:
        table=f"{WORK}/bessel.npy",
    params:
        **depends_on("bessel_table"),
    log:
        f"{LOGS}/bessel_table.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/bessel_table.py"


rule fit:
    """One model for one person. `shell` starts in a third of the time of `script`."""
    input:
        unpack(fit_inputs),
        bessel=rules.bessel_table.output.table,
    output:
        fit=f"{OUT}/fits/{{participant}}/{{model}}.json",
    params:
        code=fingerprint.of_code(SCRIPTS / "fit.py"),
    log:
        f"{LOGS}/fit/{{participant}}/{{model}}.log",
    conda:
        ENVIRONMENT
    shell:
        '"$PYTHON" "$SCRIPTS/fit.py" {input.bessel:q} {input.responses:q} {output.fit:q} '
        "{input.contained:q} 2> {log:q}"


rule fits_table:
    """Every fit."""
    input:
        study=study_for("fits"),
        fits=fit_files(),
    output:
        **tables("fits"),
    params:
        **depends_on("fits_table"),
    log:
        f"{LOGS}/fits_table.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/fits_table.py"


rule predictions:
    """Predicted bias, SD and detection, beside the data's."""
    input:
        study=study_for("predictions"),
        fits=fit_files(*PREDICTED_MODELS),
        **tables("by_direction"),
    output:
        **tables("predictions", "prediction_summary"),
    params:
        **depends_on("predictions", "measures"),
    log:
        f"{LOGS}/predictions.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/predictions.py"


rule priors:
    """The priors of BAYES."""
    input:
        study=study_for("priors"),
        fits=fit_files("BAYES"),
    output:
        **tables("priors"),
    params:
        **depends_on("priors"),
    log:
        f"{LOGS}/priors.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/priors.py"
