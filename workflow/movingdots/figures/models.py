"""The comparison of models."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from movingdots.analysis.model_comparison import by_person
from movingdots.figures.canvas import (
    BLACK,
    Sources,
    flow,
    guide,
    legend,
    model_colour,
    shown,
    strip,
)
from movingdots.figures.predictions import check
from movingdots.figures.priors import mean_prior
from movingdots.figures.wording import p_phrase


def _people(
    ax: Axes, sources: Sources, table: str, rivals: pd.DataFrame, centres: pd.Series
) -> None:
    """A dot for each person and a bar at each centre, with a column for each rival."""
    people = by_person(sources.rows(table, reference=rivals["reference"].iloc[0]), table)
    for place, (model, centre) in enumerate(zip(rivals["model"], centres, strict=True)):
        values = people[model].dropna()
        size = float(np.clip(250 / max(len(values), 1), 5, 14))
        strip(ax, [place] * len(values), values, 0.5, color=model_colour(model), s=size)
        ax.hlines(centre, place - 0.35, place + 0.35, BLACK, linewidth=1.5)
    guide(ax, y=[0])
    ax.set_xlim(-0.6, len(rivals) - 0.4)
    ax.set_xticks(range(len(rivals)), list(map(shown, rivals["model"])))


def _rivals(sources: Sources, reference: str) -> pd.DataFrame:
    own = sources.rows("model_comparison", reference=reference)
    return own[own["model"] != reference]


def _bic(ax: Axes, sources: Sources, reference: str) -> None:
    rivals = _rivals(sources, reference)
    _people(ax, sources, "delta_bic", rivals, rivals["median_delta_bic"])
    ax.set_ylabel(f"BIC minus {shown(reference)}'s\n(lower is better)")


def differences(sources: Sources) -> Figure:
    references = list(sources.tables["model_comparison"]["reference"].unique())
    criteria = 1 + ("delta_heldout" in sources.tables)
    many = [
        place * criteria + each
        for place, reference in enumerate(references)
        for each in range(criteria)
        if len(_rivals(sources, reference)) > 4
    ]
    figure, axes = flow(criteria * len(references), sources.plan.simulated, 2, 2.5, wide=many)
    for place, reference in enumerate(references):
        *held_out, bic = axes[place * criteria : (place + 1) * criteria]
        for ax in held_out:
            rivals = _rivals(sources, reference)
            _people(
                ax, sources, "delta_heldout", rivals, rivals["heldout_difference"] / rivals["n"]
            )
            ax.set_ylabel(
                f"Held-out log-likelihood\nminus {shown(reference)}'s\n(higher is better)"
            )
        _bic(bic, sources, reference)
    return figure


def overview(sources: Sources) -> Figure:
    """Laid out as the article's Figure 6."""
    reference, visit = sources.plan.reference_model, next(iter(sources.plan.visits), None)
    figure, [top, bias, sd, prior] = flow(4, sources.plan.simulated, 3, 2.4, wide=[0])
    _bic(top, sources, reference)
    rivals = _rivals(sources, reference)
    tested = zip(rivals["model"], rivals["p"], strict=True)
    top.set_xticks(range(len(rivals)), [f"{shown(model)}\n{p_phrase(p)}" for model, p in tested])
    check(bias, sources, [reference], "bias", visit)
    check(sd, sources, [reference], "sd", visit)
    mean_prior(prior, sources, visit)
    legend(figure)
    return figure
