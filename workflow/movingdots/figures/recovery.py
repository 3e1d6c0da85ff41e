"""Actual against recovered parameters. These are simulated whatever the cohort."""

import pandas as pd
from matplotlib.figure import Figure

from movingdots.figures.canvas import Sources, axis_label, diagonal, dots, flow
from movingdots.figures.wording import number


def _recovery(summary: pd.DataFrame, people: pd.DataFrame) -> Figure:
    columns = 4 if len(summary) in (4, 7, 8) else 3
    figure, axes = flow(len(summary), True, columns, 7.6 / columns)
    for ax, (_, row) in zip(axes, summary.iterrows(), strict=True):
        own = people[people["parameter"] == row["parameter"]]
        dots(ax, own["actual"], own["recovered"])
        diagonal(ax)
        label = axis_label(row["parameter"])
        ax.set(xlabel=f"Actual {label}", ylabel=f"Recovered {label}")
        ax.set_title(f"r = {number(row['r'])}")
    return figure


def _in_the_paper(sources: Sources, model: str) -> Figure:
    return _recovery(*(sources.rows(name, model=model) for name in ("recovery", "recovery_fits")))


def bayes(sources: Sources) -> Figure:
    return _in_the_paper(sources, "BAYES")


def bayes_pi(sources: Sources) -> Figure:
    return _in_the_paper(sources, "BAYES_pi")


def bayes_full(sources: Sources) -> Figure:
    return _in_the_paper(sources, "BAYES_full")


def in_cohort(sources: Sources) -> Figure:
    return _recovery(sources.tables["cohort_recovery"], sources.tables["cohort_recovery_fits"])
