"""Behaviour by direction, for everyone and for parts of the cohort."""

import math
from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from movingdots.figures.canvas import (
    BLACK,
    BLUE,
    RED,
    Sources,
    axis_label,
    direction_axis,
    error_curve,
    literal,
    panels,
)

_ANSWERS = {"seen": "No stimulus, said DOTS", "unseen": "No stimulus, said NO DOTS"}


def _curves(ax: Axes, rows: pd.DataFrame, split: str | None, with_everyone: bool) -> None:
    if with_everyone:
        error_curve(ax, rows[rows["split"] == "all"], BLACK, "Everyone")
    levels = rows[rows["split"] == split].groupby("level", sort=False)
    for (level, own), (colour, marker) in zip(levels, cycle([(BLUE, "v"), (RED, "^")])):
        error_curve(ax, own, colour, literal(level), marker)


def by_trait(sources: Sources) -> Figure:
    plan = sources.plan
    measures = sources.tables["direction_summary"].groupby("measure", sort=False)
    answers = _ANSWERS if "no_stimulus" in sources.tables else {}
    count = measures.ngroups + len(answers)
    columns = 3 if count == 3 else 2
    figure, grid = panels(math.ceil(count / columns), columns, plan.simulated, 2.2)
    axes = iter(grid.flat)
    for (measure, rows), ax in zip(measures, axes, strict=False):
        _curves(ax, rows, plan.main_trait, with_everyone=True)
        direction_axis(ax, plan)
        ax.set_ylabel(axis_label(str(measure)))
    for (answer, title), ax in zip(answers.items(), axes, strict=False):
        _curves(ax, sources.rows("no_stimulus", answer=answer), plan.main_trait, with_everyone=True)
        direction_axis(ax, plan, "Estimated direction (°)", whole_circle=True)
        ax.set(title=title, ylabel="Share of estimates per 16°", xlim=(-185, 185), ylim=(0, None))
    for ax in axes:
        ax.set_axis_off()
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def by_group(sources: Sources) -> Figure:
    plan = sources.plan
    measures = sources.tables["direction_summary"].groupby("measure", sort=False)
    figure, grid = panels(len(plan.groups), measures.ngroups, plan.simulated, 2.4)
    for grouping, axes in zip(plan.groups, grid, strict=True):
        for (measure, rows), ax in zip(measures, axes, strict=True):
            _curves(ax, rows, grouping, with_everyone=False)
            direction_axis(ax, plan)
            ax.set_ylabel(axis_label(str(measure)))
        # Kept out of the layout, in which its width would squeeze the first panel.
        legend = axes[0].legend(
            title=literal(grouping),
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=2,
            alignment="left",
            borderpad=0,
        )
        legend.set_in_layout(False)
        axes[0].set_title("\n\n")
    return figure
