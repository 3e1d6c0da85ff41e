# A rule for each figure of the catalogue, named after it.
for figure in catalogue.FIGURES:

    rule:
        name:
            f"figure_{figure}"
        input:
            unpack(figure_tables(figure)),
            study=study_for(figure),
        output:
            pdf=f"{OUT}/figures/{figure}.pdf",
            png=f"{OUT}/figures/{figure}.png",
        params:
            drawing=catalogue.FIGURES[figure].drawing,
            **depends_on("figure", "design", "exclusion", files=figure_code(figure)),
        log:
            f"{LOGS}/figures/{figure}.log",
        conda:
            ENVIRONMENT
        script:
            "../scripts/figure.py"
