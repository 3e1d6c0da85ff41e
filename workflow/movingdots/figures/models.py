"""Fitted priors, predictions and the comparison of models."""

import math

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
    guide,
    literal,
    panels,
    strip,
)
from movingdots.figures.wording import p_phrase

_PRIOR_DENSITY = "Prior density (per °)"


def priors(sources: Sources) -> Figure:
    people = sources.rows("priors", curve="participant").groupby("participant", sort=False)
    columns = min(4, max(people.ngroups, 1))
    figure, axes = panels(
        math.ceil(people.ngroups / columns) or 1, columns, sources.plan.simulated, 1.6
    )
    for ax, (name, curve) in zip(axes.flat, people, strict=False):
        ax.plot(curve["direction"], curve["density"], color=BLUE)
        direction_axis(ax, sources.plan, "", whole_circle=True)
        ax.set(title=literal(name), ylim=(0, 1.05 * curve["density"].max()))
        ax.locator_params(axis="y", nbins=3)
    for ax in axes.flat[people.ngroups :]:
        ax.set_axis_off()
    figure.supxlabel("Motion direction (°)", fontsize=8)
    figure.supylabel(_PRIOR_DENSITY, fontsize=8)
    return figure


def _prediction(ax: Axes, sources: Sources, model: str, measure: str) -> None:
    for of, colour, label, marker in [("data", BLACK, "Data", "o"), ("model", RED, model, "s")]:
        rows = sources.rows("prediction_summary", model=model, measure=measure, of=of)
        error_curve(ax, rows, colour, label, marker)
    direction_axis(ax, sources.plan)
    ax.set_ylabel(axis_label(measure))


def full_predictions(sources: Sources) -> Figure:
    figure, [axes] = panels(1, 3, sources.plan.simulated, 2.5)
    for ax, measure in zip(axes, ("bias", "sd", "detection"), strict=True):
        _prediction(ax, sources, "BAYES_full", measure)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def _bic_differences(ax: Axes, sources: Sources) -> None:
    rivals = sources.rows("model_comparison", reference="BAYES").query("model != 'BAYES'")
    for place, (_, rival) in enumerate(rivals.iterrows()):
        people = sources.rows("delta_bic", model=rival["model"])["delta_bic"]
        strip(ax, [place] * len(people), people, 0.5)
        ax.hlines(rival["median_delta_bic"], place - 0.35, place + 0.35, RED, linewidth=1.8)
    labels = [
        f"{model}\n{p_phrase(p)}" for model, p in zip(rivals["model"], rivals["p"], strict=True)
    ]
    ax.set_xticks(range(len(rivals)), labels)
    guide(ax, y=[0])
    ax.set_ylabel("BIC minus that of BAYES")


def comparison(sources: Sources) -> Figure:
    figure, axes = panels(2, 3, sources.plan.simulated, 2.5)
    for ax in axes[0]:
        ax.remove()
    _bic_differences(figure.add_subplot(axes[1, 0].get_gridspec()[0, :]), sources)
    bias, sd, prior = axes[1]
    _prediction(bias, sources, "BAYES", "bias")
    _prediction(sd, sources, "BAYES", "sd")
    mean = sources.rows("priors", curve="mean")
    prior.plot(mean["direction"], mean["density"], color=BLUE, label="Mean prior")
    direction_axis(prior, sources.plan, whole_circle=True)
    prior.set(ylabel=_PRIOR_DENSITY, ylim=(0, None))
    handles = [*bias.get_legend_handles_labels()[0], *prior.get_legend_handles_labels()[0]]
    figure.legend(handles=handles, loc="outside lower center", ncols=3)
    return figure
