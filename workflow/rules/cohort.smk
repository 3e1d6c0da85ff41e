if SIMULATED:

    rule simulate_cohort:
        """Writes ordinary input files, and beside them the truth, which nothing reads."""
        output:
            trials=f"{OUT}/data/trials.csv",
            participants=f"{OUT}/data/participants.csv",
            truth=f"{OUT}/data/truth.csv",
        log:
            f"{LOGS}/simulate_cohort.log",
        conda:
            ENVIRONMENT
        params:
            **depends_on("simulate_cohort", "simulation", "seed"),
        script:
            "../scripts/simulate_cohort.py"


checkpoint read_cohort:
    """Reads, excludes and plans. A file for each person lets a rerun skip the unchanged."""
    input:
        **(
            {name: rules.simulate_cohort.output[name] for name in ("trials", "participants")}
            if SIMULATED
            else {}
        ),
    output:
        study=f"{WORK}/study.pickle",
        plan=f"{WORK}/plan.json",
        responses=directory(f"{WORK}/responses"),
        exclusion=table("exclusion"),
    log:
        f"{LOGS}/read_cohort.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on(
            "read_cohort",
            "cohort",
            "trials",
            "participants",
            "columns",
            "conditions",
            "keep",
            "units",
            "design",
            "exclusion",
            "traits",
            "groups",
            "models",
            "recovery",
            "pooling",
        ),
        data=fingerprint.of_data(DATA_FILES),
    script:
        "../scripts/read_cohort.py"
