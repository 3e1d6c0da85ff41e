"""Actual against recovered parameters. These are simulated whatever the cohort."""

import math

from matplotlib.figure import Figure

from movingdots.figures.canvas import Sources, axis_label, diagonal, dots, panels
from movingdots.figures.wording import number


def _recovery(sources: Sources, model: str, columns: int) -> Figure:
    summary = sources.rows("recovery", model=model)
    figure, axes = panels(math.ceil(len(summary) / columns), columns, True, 7.6 / columns)
    for ax, (_, row) in zip(axes.flat, summary.iterrows(), strict=False):
        people = sources.rows("recovery_fits", model=model, parameter=row["parameter"])
        dots(ax, people["actual"], people["recovered"])
        diagonal(ax)
        label = axis_label(row["parameter"])
        ax.set(xlabel=f"Actual {label}", ylabel=f"Recovered {label}")
        ax.set_title(f"r = {number(row['r'])}")
    for ax in axes.flat[len(summary) :]:
        ax.set_axis_off()
    return figure


def bayes(sources: Sources) -> Figure:
    return _recovery(sources, "BAYES", 4)


def bayes_pi(sources: Sources) -> Figure:
    return _recovery(sources, "BAYES_pi", 3)


def bayes_full(sources: Sources) -> Figure:
    return _recovery(sources, "BAYES_full", 4)
