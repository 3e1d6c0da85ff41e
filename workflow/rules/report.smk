from importlib.metadata import version

TEMPLATES = sorted((ROOT / "workflow" / "report").iterdir())


rule fit_quality:
    """Each sitting's misfit and flags, and the curves of its page."""
    input:
        study=study_for("fit_quality"),
        fits=fit_files(),
    output:
        **tables("fit_quality"),
        curves=f"{WORK}/curves.pickle",
    script:
        "../scripts/fit_quality.py"


rule participant_pages:
    """A page for each person, the excluded too."""
    input:
        **tables("fit_quality"),
        study=study_for("fits"),
        fits=fit_files(),
        curves=rules.fit_quality.output.curves,
        templates=TEMPLATES,
    output:
        pages=directory(f"{OUT}/participants"),
    script:
        "../scripts/participant_pages.py"


rule report:
    """One file that holds everything."""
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
