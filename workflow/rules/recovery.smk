PEOPLE_PER_JOB = 10


rule recover:
    """Simulates and fits some synthetic people, each from a random stream of their own."""
    output:
        rows=f"{WORK}/recovery/{{model}}/{{first}}.json",
    params:
        people=PEOPLE_PER_JOB,
        **depends_on("recover", "recovery", "seed"),
    log:
        f"{LOGS}/recover/{{model}}/{{first}}.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/recover.py"


rule recovery_table:
    """Actual against recovered."""
    input:
        rows=expand(rules.recover.output.rows, model=SETTINGS["recovery"]["models"], first=range(0, SETTINGS["recovery"]["participants"], PEOPLE_PER_JOB)),
    output:
        **tables("recovery", "recovery_fits"),
    params:
        **depends_on("recovery_table"),
    log:
        f"{LOGS}/recovery_table.log",
    conda:
        ENVIRONMENT
    script:
        "../scripts/recovery_table.py"
