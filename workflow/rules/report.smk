TEMPLATES = sorted((ROOT / "workflow" / "report").iterdir())


rule participant_pages:
    """A page for each person, the excluded too."""
    input:
        study=study_for("fits"),
        fits=fit_files(),
    output:
        pages=directory(f"{OUT}/participants"),
    log:
        f"{LOGS}/participant_pages.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("participant_pages", "design", files=TEMPLATES),
    script:
        "../scripts/participant_pages.py"


rule report:
    """One self-contained page."""
    input:
        unpack(planned_tables),
        study=study_for("fits"),
        figures=planned_figures,
        pages=rules.participant_pages.output.pages,
        published=ROOT / "resources" / "published.yaml",
    output:
        report=f"{OUT}/report.html",
    log:
        f"{LOGS}/report.log",
    conda:
        ENVIRONMENT
    params:
        **depends_on("report", *SETTINGS, files=TEMPLATES),
        snakemake=fingerprint.version("snakemake"),
    script:
        "../scripts/report.py"
