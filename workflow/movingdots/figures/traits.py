"""Traits against behaviour and against the reference model's parameters."""

from collections.abc import Sequence
from itertools import cycle, product

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from movingdots.analysis.outcomes import families
from movingdots.analysis.visits import each_visit
from movingdots.figures.canvas import (
    BLACK,
    GREY,
    MARKERS,
    Sources,
    axis_label,
    dots,
    legend,
    level_colour,
    panels,
    shown,
)
from movingdots.figures.wording import number, p_phrase
from movingdots.pipeline.plan import Plan
from movingdots.pipeline.tables import rows_where

_BEHAVIOUR = ("mean_abs_bias", "mean_sd", "hallucinations")


def _looks(plan: Plan) -> dict[str, tuple[str, str]]:
    """The colour and marker of each level of the first grouping."""
    levels = plan.levels[plan.groups[0]] if plan.groups else []
    return {
        level: (level_colour(plan.groups[0], level), marker)
        for level, marker in zip(levels, cycle(MARKERS))
    }


def _people(ax: Axes, points: pd.DataFrame, plan: Plan) -> None:
    looks, flags = _looks(plan), points["flag"].notna()
    for (level, flagged), own in points.groupby(["group", flags], dropna=False):
        colour, marker = looks.get(str(level), (GREY if plan.groups else BLACK, "o"))
        fill = {"facecolor": "none", "edgecolor": colour, "linewidth": 0.7} if flagged else {}
        dots(ax, own["score"], own["value"], color=colour, marker=marker, alpha=0.8, **fill)


def _key(figure: Figure, plan: Plan, flagged: bool) -> None:
    grouping = f"{shown(plan.groups[0])}: " if plan.groups else ""
    handles = [
        Line2D([], [], color=colour, marker=marker, ls="", ms=4, label=grouping + shown(level))
        for level, (colour, marker) in _looks(plan).items()
    ]
    if flagged:
        handles.append(
            Line2D(
                [], [], color=BLACK, marker="o", ls="", ms=4, mfc="none", label="open: flagged fit"
            )
        )
    if handles:
        legend(figure, handles=handles)


def _grid(sources: Sources, traits: Sequence[str], measures: Sequence[str], robust: bool) -> Figure:
    plan, outcomes = sources.plan, sources.tables["outcomes"]
    points = outcomes[outcomes["measure"].isin(measures)].dropna(subset="value")
    points = points.merge(sources.tables["trait_scores"], on=plan.keys)
    blocks = list(product(traits, each_visit(plan, sources.tables["correlations"])))
    height = 2.15 if len(blocks) * len(measures) < 9 else 1.5
    figure, grid = panels(len(blocks), len(measures), plan.simulated, height)
    for (row, column), ax in np.ndenumerate(grid):
        (trait, (visit, tests)), measure = blocks[row], measures[column]
        test = rows_where(tests, trait=trait, measure=measure).iloc[0]
        own = rows_where(points, trait=trait, measure=measure, visit=visit)
        _people(ax, own, plan)
        ax.locator_params(axis="y", nbins=5, integer=measure == "hallucinations")
        if np.isnan(test["spearman_p"]):
            result = "No test"
        elif robust:
            ends = np.array([own["score"].min(), own["score"].max()])
            line = test["robust_intercept"] + test["robust_slope"] * ends
            sns.lineplot(x=ends, y=line, color=BLACK, estimator=None, ax=ax)
            result = f"r = {number(test['robust_r'])}, {p_phrase(test['resistant_p'])}"
        else:
            result = f"ρ = {number(test['spearman_rho'])}, {p_phrase(test['spearman_p'])}"
        label = shown(trait) + (f", visit {shown(visit)}" if visit else "")
        ax.set(xlabel=f"{label} (n = {test['n']})", ylabel=axis_label(measure), title=result)
    _key(figure, plan, bool(points.loc[points["trait"].isin(traits), "flag"].count()))
    return figure


def _behaviour(sources: Sources) -> list[str]:
    return [measure for measure in _BEHAVIOUR if measure in sources.plan.measures]


def _parameters(sources: Sources) -> list[str]:
    return families(sources.tables["outcomes"]["measure"], sources.plan)[1]


def others_and_behaviour(sources: Sources) -> Figure:
    return _grid(sources, sources.plan.other_traits, _behaviour(sources), robust=False)


def others_and_parameters(sources: Sources) -> Figure:
    return _grid(sources, sources.plan.other_traits, _parameters(sources), robust=False)


def main_and_behaviour(sources: Sources) -> Figure:
    return _grid(sources, [str(sources.plan.main_trait)], _behaviour(sources), robust=True)


def main_and_parameters(sources: Sources) -> Figure:
    return _grid(sources, [str(sources.plan.main_trait)], _parameters(sources), robust=True)
