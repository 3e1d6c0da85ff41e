if SIMULATED:

    rule simulate_cohort:
        """Writes ordinary input files, and beside them the truth, which nothing reads."""
        output:
            trials=f"{OUT}/data/trials.csv",
            participants=f"{OUT}/data/participants.csv",
            truth=f"{OUT}/data/truth.csv",
        script:
            "../scripts/simulate_cohort.py"


checkpoint read_cohort:
    """Reads, excludes and plans. A file for each sitting lets a rerun skip the unchanged."""
    input:
        unpack(cohort_inputs),
    output:
        study=f"{WORK}/study.pickle",
        plan=f"{WORK}/plan.json",
        responses=directory(f"{WORK}/responses"),
    params:
        other_data=files_with_braces,
    script:
        "../scripts/read_cohort.py"


rule exclusion:
    """A rule apart, so that data which are refused do not take the last table with them."""
    input:
        study=study_for("exclusion"),
    output:
        **tables("exclusion", "accounting"),
    script:
        "../scripts/exclusion.py"
