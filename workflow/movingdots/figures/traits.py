"""Traits against behaviour and against BAYES's parameters."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from movingdots.analysis.outcomes import BAYES_PARAMETERS
from movingdots.figures.canvas import RED, Sources, axis_label, dots, literal, panels
from movingdots.figures.wording import number, p_phrase

_BEHAVIOUR = ("mean_abs_bias", "mean_sd", "hallucinations")


def _grid(sources: Sources, traits: Sequence[str], measures: Sequence[str], robust: bool) -> Figure:
    people = sources.tables["participants"]
    figure, axes = panels(len(traits), len(measures), sources.plan.simulated, 2.15)
    for (row, column), ax in np.ndenumerate(axes):
        trait, measure = traits[row], measures[column]
        test = sources.rows("correlations", trait=trait, measure=measure).iloc[0]
        pairs = people[[trait, measure]].dropna()
        dots(ax, pairs[trait], pairs[measure])
        ax.locator_params(axis="y", nbins=6, integer=measure == "hallucinations")
        if robust:
            ends = np.array([pairs[trait].min(), pairs[trait].max()])
            ax.plot(ends, test["robust_intercept"] + test["robust_slope"] * ends, color=RED)
            title = f"r = {number(test['robust_r'])}, {p_phrase(test['robust_p'])}"
        else:
            title = f"ρ = {number(test['spearman_rho'])}, {p_phrase(test['spearman_p'])}"
        ax.set(
            xlabel=f"{literal(trait)} (n = {test['n']})", ylabel=axis_label(measure), title=title
        )
    return figure


def _behaviour(sources: Sources) -> list[str]:
    return [measure for measure in _BEHAVIOUR if measure in sources.plan.measures]


def others_and_behaviour(sources: Sources) -> Figure:
    return _grid(sources, sources.plan.other_traits, _behaviour(sources), robust=False)


def others_and_parameters(sources: Sources) -> Figure:
    return _grid(sources, sources.plan.other_traits, BAYES_PARAMETERS, robust=False)


def main_and_behaviour(sources: Sources) -> Figure:
    return _grid(sources, [str(sources.plan.main_trait)], _behaviour(sources), robust=True)


def main_and_parameters(sources: Sources) -> Figure:
    return _grid(sources, [str(sources.plan.main_trait)], BAYES_PARAMETERS, robust=True)
