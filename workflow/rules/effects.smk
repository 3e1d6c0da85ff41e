rule pooled:
    """The hierarchical model. With no traits or groups, its table of effects stays in work/."""
    input:
        study=study_for("pooled"),
        fits=fit_files(lambda plan: [plan.pooled_model]),
    output:
        pooled=table("pooled"),
        trait_effects=f"{WORK}/trait_effects.csv",
    script:
        "../scripts/pooled.py"


rule trait_effects:
    """Publishes that table."""
    input:
        study=study_for("trait_effects"),
        trait_effects=rules.pooled.output.trait_effects,
    output:
        **tables("trait_effects"),
    script:
        "../scripts/trait_effects.py"


rule recover:
    """Simulates and fits some synthetic people, each from a random stream of their own."""
    output:
        rows=f"{WORK}/recovery/{{model}}/{{first}}.json",
    params:
        people=PEOPLE_PER_JOB,
    script:
        "../scripts/recover.py"


rule recovery_table:
    """Actual against recovered."""
    input:
        rows=expand(
            rules.recover.output.rows,
            model=SETTINGS["recovery"]["models"],
            first=range(0, SETTINGS["recovery"]["participants"], PEOPLE_PER_JOB),
        ),
    output:
        **tables("recovery", "recovery_fits"),
    script:
        "../scripts/recovery_table.py"


rule planning:
    """A named target, which is simulated and needs no cohort."""
    input:
        figures("power", "estimation_error"),


rule power_batch:
    """One independent repeat, at one number of trials."""
    output:
        rows=f"{WORK}/planning/{{trials}}/{{batch}}.json",
    script:
        "../scripts/power_batch.py"


rule power_tables:
    """Power and estimation error, with their Monte Carlo errors."""
    input:
        rows=expand(
            rules.power_batch.output.rows,
            trials=sorted(SETTINGS["planning"]["trials"]),
            batch=range(SETTINGS["planning"]["batches"]),
        ),
    output:
        **tables("power", "estimation_error"),
    script:
        "../scripts/power_tables.py"
