# A rule for each figure of the catalogue, named after it.
for figure, entry in (catalogue.FIGURES | catalogue.STUDY_FIGURES).items():

    rule:
        name:
            f"figure_{figure}"
        input:
            unpack(figure_inputs(figure)),
            code=ROOT / "workflow/movingdots/figures" / f"{entry.drawing.partition('.')[0]}.py",
        output:
            **figure_files(figure),
        group:
            "figures"  # one submission on a cluster
        params:
            drawing=entry.drawing,
        script:
            "../scripts/figure.py"
