# Named targets. They are simulated, and need no cohort.
PLANNING = SETTINGS["planning"]


rule model_recovery:
    input:
        f"{OUT}/figures/model_recovery.png",


rule planning:
    input:
        f"{OUT}/figures/power.png",
        f"{OUT}/figures/estimation_error.png",


rule compete:
    """Fits the rival models to some people who were simulated from one."""
    output:
        rows=f"{WORK}/model_recovery/{{model}}/{{first}}.json",
    log:
        f"{LOGS}/compete/{{model}}/{{first}}.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("compete", "models", "model_recovery", "recovery", "seed"),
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
    log:
        f"{LOGS}/confusion.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("confusion"),
    script:
        "../scripts/confusion.py"


rule power_batch:
    """One independent repeat, at one number of trials."""
    output:
        rows=f"{WORK}/planning/{{trials}}/{{batch}}.json",
    log:
        f"{LOGS}/power_batch/{{trials}}/{{batch}}.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("power_batch", "planning", "seed"),
    script:
        "../scripts/power_batch.py"


rule power_tables:
    """Power and estimation error, with their Monte Carlo errors."""
    input:
        rows=expand(
            rules.power_batch.output.rows,
            trials=sorted(PLANNING["trials"]),
            batch=range(PLANNING["batches"]),
        ),
    output:
        **tables("power", "estimation_error"),
    log:
        f"{LOGS}/power_tables.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("power_tables"),
    script:
        "../scripts/power_tables.py"
