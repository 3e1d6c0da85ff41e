# A rule for each figure of the catalogue, named after it.
for figure, entry in (catalogue.FIGURES | catalogue.STUDY_FIGURES).items():

    rule:
        name:
            f"figure_{figure}"
        input:
            unpack(figure_inputs(figure)),
        output:
            pdf=f"{OUT}/figures/{figure}.pdf",
            png=f"{OUT}/figures/{figure}.png",
        log:
            f"{LOGS}/figures/{figure}.log",
        conda:
            ENVIRONMENT
        params:
            **depends_on("figure", *figure_settings(figure), files=figure_code(entry)),
            drawing=entry.drawing,
        script:
            "../scripts/figure.py"
