rule pooling_start:
    """Where the population seems to lie, from the plain fits."""
    input:
        unpack(lambda wildcards: sitting_files(plan().sittings)),
    output:
        aim=f"{POOLING}/aim/0.pickle",
    params:
        model=lambda wildcards: plan().pooled_model,
    script:
        "../scripts/pooling_start.py"


rule pooling_sample:
    """One round of sampling some sittings' likelihoods."""
    input:
        unpack(lambda wildcards: sitting_files(sampled_sittings(wildcards))),
        aim=f"{POOLING}/aim/{{round}}.pickle",
        samples=earlier_samples,
    output:
        samples=f"{POOLING}/samples/{{round}}/{{first}}.pickle",
    params:
        model=lambda wildcards: plan().pooled_model,
    script:
        "../scripts/pooling_sample.py"


rule pooling_aim:
    """Where the population seems to lie, from the round before."""
    input:
        unpack(lambda wildcards: pooling_round(int(wildcards.round) - 1)),
    output:
        aim=f"{POOLING}/aim/{{round}}.pickle",
    wildcard_constraints:
        round=r"[1-9]\d*",
    script:
        "../scripts/pooling_aim.py"


rule pooling_regression:
    """The population's posterior, with one trait or grouping or with none."""
    input:
        unpack(lambda wildcards: pooling_round(ROUNDS - 1)),
        unpack(lambda wildcards: sitting_files(plan().sittings)),
        study=study_for("pooled"),
    output:
        findings=f"{POOLING}/findings/{{focus}}.pickle",
    params:
        model=lambda wildcards: plan().pooled_model,
        focus=lambda wildcards: foci()[int(wildcards.focus)],
    script:
        "../scripts/pooling_regression.py"


for name, needed in {
    "pooled": lambda focus: False,
    "reliability": lambda focus: False,
    "pooled_means": lambda focus: focus in plan().groups,
    "trait_effects": lambda focus: True,
}.items():

    rule:
        name:
            name
        input:
            plan=study_for(name, "plan"),
            findings=findings_files(needed),
            fits=fit_files(lambda plan: [plan.pooled_model]),
        output:
            **tables(name),
        script:
            "../scripts/pooled.py"


rule recover_in_cohort:
    """Simulates and fits some people who are drawn from the pooled population."""
    input:
        findings=f"{POOLING}/findings/0.pickle",
        responses=lambda wildcards: sitting_files(recovered_sittings(wildcards))["responses"],
    output:
        rows=f"{WORK}/cohort_recovery/{{first}}.json",
    params:
        model=lambda wildcards: plan().pooled_model,
    script:
        "../scripts/recover_in_cohort.py"


rule cohort_recovery:
    """Actual against recovered, in the cohort's own design."""
    input:
        plan=study_for("cohort_recovery", "plan"),
        rows=expand(
            rules.recover_in_cohort.output.rows,
            first=range(0, SETTINGS["recovery"]["participants"], PEOPLE_PER_JOB),
        ),
    output:
        summary=table("cohort_recovery"),
        people=table("cohort_recovery_fits"),
    script:
        "../scripts/recovery_table.py"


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
        summary=table("recovery"),
        people=table("recovery_fits"),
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
        **tables("power", "power_group", "power_change", "estimation_error"),
    script:
        "../scripts/power_tables.py"
