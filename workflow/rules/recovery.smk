PEOPLE_PER_JOB = 10


rule recover:
    """Simulates and fits some synthetic people, each from a random stream of their own."""
    output:
        rows=f"{WORK}/recovery/{{model}}/{{first}}.json",
    log:
        f"{LOGS}/recover/{{model}}/{{first}}.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("recover", "recovery", "seed"),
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
    log:
        f"{LOGS}/recovery_table.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("recovery_table"),
    script:
        "../scripts/recovery_table.py"
