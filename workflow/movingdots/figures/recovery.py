"""Actual against recovered parameters. These are simulated whatever the cohort."""

import math

from matplotlib.figure import Figure

from movingdots.figures.canvas import GREY, Sources, axis_label, dots, panels
from movingdots.wording import number


def _recovery(sources: Sources, model: str, columns: int) -> Figure:
    summary = sources.rows("recovery", model=model)
    figure, axes = panels(math.ceil(len(summary) / columns), columns, True, 7.6 / columns)
    for ax, (_, row) in zip(axes.flat, summary.iterrows(), strict=False):
        people = sources.rows("recovery_fits", model=model, parameter=row["parameter"])
        dots(ax, people["actual"], people["recovered"])
        ends = [*ax.get_xlim(), *ax.get_ylim()]
        limits, label = (min(ends), max(ends)), axis_label(row["parameter"])
        ax.plot(limits, limits, "--", color=GREY, linewidth=0.7, zorder=0)
        ax.set(xlim=limits, ylim=limits, xlabel=f"Actual {label}", ylabel=f"Recovered {label}")
        ax.set_title(f"r = {number(row['r'])}")
        ax.locator_params(nbins=4)
    for ax in axes.flat[len(summary) :]:
        ax.set_axis_off()
    return figure


def bayes(sources: Sources) -> Figure:
    return _recovery(sources, "BAYES", 4)


def bayes_pi(sources: Sources) -> Figure:
    return _recovery(sources, "BAYES_pi", 3)


def bayes_full(sources: Sources) -> Figure:
    return _recovery(sources, "BAYES_full", 4)
