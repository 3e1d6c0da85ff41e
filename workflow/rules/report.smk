from importlib.metadata import version

TEMPLATES = sorted((ROOT / "workflow" / "report").iterdir())


rule participant_pages:
    """A page for each person, the excluded too."""
    input:
        study=study_for("fits"),
        fits=fit_files(),
        templates=TEMPLATES,
    output:
        pages=directory(f"{OUT}/participants"),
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
        templates=TEMPLATES,
    output:
        report=f"{OUT}/report.html",
    params:
        snakemake=version("snakemake"),
    script:
        "../scripts/report.py"
