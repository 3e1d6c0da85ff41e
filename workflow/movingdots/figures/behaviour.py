"""Behaviour by direction, for everyone and for parts of the cohort."""

from collections.abc import Sequence
from itertools import product

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from movingdots.analysis.visits import each_visit
from movingdots.figures.canvas import (
    BLACK,
    MARKERS,
    Sources,
    axis_label,
    colour,
    direction_axis,
    error_curve,
    flow,
    guide,
    legend,
    level_colour,
    literal,
    panels,
    shown,
)
from movingdots.figures.visit_panels import panel_title, same_range
from movingdots.pipeline.plan import Plan

_ANSWERS = {"seen": "No stimulus: seen", "unseen": "No stimulus: unseen"}
_SPREAD = 0.025  # of the axis, over which curves are set aside so that no error bar hides another


def _everyone(rows: pd.DataFrame) -> pd.Series[bool]:
    return (rows["split"] == "all") & (rows["level"] == "all")


def _side_by_side(ax: Axes, curves: Sequence[tuple[pd.DataFrame, str, str]]) -> None:
    """Each as (rows, colour, label). Different people need between-subject errors."""
    for place, (rows, own_colour, label) in enumerate(curves):
        if rows["n"].any():
            reach = _SPREAD * (rows["direction"].max() - rows["direction"].min())
            aside = rows["direction"] + reach * ((place + 0.5) / len(curves) - 0.5)
            drawn = rows.assign(direction=aside, error=rows["between_error"])
            error_curve(ax, drawn, own_colour, label, MARKERS[place % len(MARKERS)])


def _label(ax: Axes, plan: Plan, measure: str) -> None:
    direction_axis(ax, plan)
    guide(ax, y=[0] * (measure == "bias"))
    ax.set_ylabel(axis_label(measure))


def _halves(ax: Axes, rows: pd.DataFrame, plan: Plan) -> None:
    everyone, trait = _everyone(rows), plan.main_trait
    if not trait:
        error_curve(ax, rows[everyone], BLACK, "Everyone")
        return
    halves = rows[(rows["split"] == trait) & ~everyone].groupby("level", sort=False)
    curves = [
        (own, colour(place), shown(trait) + literal(str(level).removeprefix(trait)))
        for place, (level, own) in enumerate(halves, plan.most_levels)
    ]
    _side_by_side(ax, [(rows[everyone], BLACK, "Everyone"), *curves])


def by_trait(sources: Sources) -> Figure:
    plan, summary = sources.plan, sources.tables["direction_summary"]
    visits, measures = dict(each_visit(plan, summary)), list(summary["measure"].unique())
    blank = sources.tables.get("no_stimulus")
    blank_at = {} if blank is None else dict(each_visit(plan, blank))
    contents = [*measures, *(_ANSWERS if blank_at else ())]
    count = len(contents)
    total = len(visits) * count
    columns = 2 if count % 2 == 0 and total < 12 else min(count, 3 if count > 4 else 4)
    figure, axes = flow(total, plan.simulated, columns, 2.2 if total <= 8 else 1.6)
    for (visit, content), ax in zip(product(visits, contents), axes, strict=True):
        if content in _ANSWERS:
            _halves(ax, blank_at[visit].query("answer == @content"), plan)
            direction_axis(ax, plan, "Estimate (°)", whole_circle=True)
            ax.set(ylabel=f"Share per {16 * plan.period / 360:g}°", ylim=(0, None))
        else:
            _halves(ax, visits[visit].query("measure == @content"), plan)
            _label(ax, plan, content)
        ax.set_title(panel_title(visit, _ANSWERS.get(content, "")))
    for first in range(count):
        same_range(axes[first::count])
    if plan.main_trait:
        legend(figure)
    return figure


def by_group(sources: Sources) -> Figure:
    plan, summary = sources.plan, sources.tables["direction_summary"]
    summary, measures = summary[~_everyone(summary)], list(summary["measure"].unique())
    blocks = list(product(plan.groups, each_visit(plan, summary)))
    figure, grid = panels(len(blocks), len(measures), plan.simulated, 2.2)
    for (grouping, (visit, rows)), axes in zip(blocks, grid, strict=True):
        named = f"{shown(grouping)}: " if len(plan.groups) > 1 else ""
        for measure, ax in zip(measures, axes, strict=True):
            own = rows[(rows["split"] == grouping) & (rows["measure"] == measure)]
            curves = [
                (own[own["level"] == level], level_colour(grouping, level), named + shown(level))
                for level in plan.levels[grouping]
            ]
            _side_by_side(ax, curves)
            _label(ax, plan, measure)
            ax.set_title(panel_title(visit, named.removesuffix(": ")))
    for column in grid.T:
        same_range(column)
    legend(figure, shown(plan.groups[0]) if len(plan.groups) == 1 else None)
    return figure


def by_visit(sources: Sources) -> Figure:
    plan, summary = sources.plan, sources.tables["direction_summary"]
    measures = summary[_everyone(summary)].groupby("measure", sort=False)
    figure, axes = flow(measures.ngroups, plan.simulated, 3 if measures.ngroups == 3 else 2)
    for (measure, rows), ax in zip(measures, axes, strict=True):
        curves = [
            (own, level_colour("visit", str(visit)), shown(visit))
            for visit, own in each_visit(plan, rows)
        ]
        _side_by_side(ax, curves)
        _label(ax, plan, str(measure))
    legend(figure, "Visit")
    return figure
