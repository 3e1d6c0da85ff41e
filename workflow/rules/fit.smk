rule fit:
    """One model for one sitting."""
    input:
        unpack(fit_inputs),
    output:
        fit=f"{OUT}/fits/{{sitting}}/{{model}}.json",
    script:
        "../scripts/fit.py"


rule cross_validate:
    """Scores each fold of a sitting under that model's fit to the others."""
    input:
        responses=lambda wildcards: fit_inputs(wildcards)["responses"],
        fit=rules.fit.output.fit,
    output:
        rows=f"{WORK}/cross_validation/{{sitting}}/{{model}}.json",
    script:
        "../scripts/cross_validate.py"
