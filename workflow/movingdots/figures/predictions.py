"""What people did, with what each fitted model predicts drawn over it."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from movingdots.analysis.verdict import leading_models
from movingdots.figures.canvas import (
    BLACK,
    PALE,
    Sources,
    axis_label,
    band,
    circle_axis,
    direction_axis,
    dots,
    flow,
    guide,
    legend,
    model_colour,
    panels,
    shown,
)
from movingdots.figures.priors import condition_name, mean_prior
from movingdots.figures.wording import directions
from movingdots.pipeline.plan import Plan

_MOST_VISITS = 4
_DASHES = ["-", "--", "-.", ":"]
# Tails that hold nothing but lapses are cut off, so that the peaks have room.
_VISIBLE_SHARE_OF_PEAK = 0.03


def _curve(ax: Axes, x: pd.Series, y: pd.Series, model: str, place: int) -> None:
    sns.lineplot(
        x=x, y=y, ax=ax, estimator=None, color=model_colour(model), linestyle=_DASHES[place],
        label=shown(model), legend=False, linewidth=1,
    )  # fmt: skip


def check(ax: Axes, sources: Sources, models: list[str], measure: str, visit: str | None) -> None:
    table = sources.rows("predictive_checks", measure=measure, visit=visit)
    data = table[table["model"] == models[0]]
    dots(ax, data["direction"], data["observed"], label="Data", alpha=1, zorder=3)
    for place, model in enumerate(models):
        own = table[table["model"] == model]
        band(ax, own["direction"], own["lower"], own["upper"], model_colour(model))
        _curve(ax, own["direction"], own["predicted"], model, place)
    guide(ax, y=[0] * (measure == "bias"))
    direction_axis(ax, sources.plan)
    ax.set_ylabel(axis_label(measure))


def _checks(sources: Sources, models: list[str], columns: list[str]) -> Figure:
    """A row for each visit, or of many, for some from the first to the last."""
    visits: list[str | None] = [*sources.plan.visits] or [None]
    places = np.unique(np.linspace(0, len(visits) - 1, _MOST_VISITS).round().astype(int))
    height = 2.3 if len(places) == 1 else 1.9
    figure, axes = panels(len(places), len(columns), sources.plan.simulated, height)
    for row, visit in zip(axes, (visits[place] for place in places), strict=True):
        for ax, first, column in zip(row, axes[0], columns, strict=True):
            if column == "prior":
                mean_prior(ax, sources, visit)
            else:
                check(ax, sources, models, column, visit)
            if visit is not None:
                ax.set_title(f"Visit {shown(visit)}")
            if ax is not first:
                first.update_datalim(ax.dataLim.get_points())
                ax.sharey(first)
                first.autoscale(axis="y")
                first.set_ylim(bottom=0 if column == "prior" else None)
    legend(figure)
    return figure


def checks(sources: Sources) -> Figure:
    models = leading_models(sources.plan, sources.tables.get("model_margins"))
    return _checks(sources, models, ["bias", "sd", *["prior"] * ("priors" in sources.tables)])


def full_model(sources: Sources) -> Figure:
    """The supplement's Figure 10."""
    return _checks(sources, ["BAYES_full"], ["bias", "sd", "detection"])


def _shown_angles(panel: pd.Series, plan: Plan) -> str:
    lowest, highest = panel["lowest"], panel["highest"]
    if lowest == highest:
        return f"shown {directions([lowest])}"
    if highest - lowest >= plan.period / (2 if panel["mirrored"] else 1):
        return ""
    return f"shown {directions([lowest])} to {directions([highest])}"


def distribution(ax: Axes, rows: pd.DataFrame, models: list[str], plan: Plan) -> None:
    """One panel's rows of the table `distributions`."""
    data = rows[rows["model"] == models[0]]
    panel = data.iloc[0]
    ax.fill_between(data["angle"], data["observed"], step="mid", color=PALE, lw=0, label="Data")
    for place, model in enumerate(models):
        own = rows[rows["model"] == model]
        _curve(ax, own["angle"], own["predicted"], model, place)
    guide(ax, x=[0] if panel["of"] == "error" else plan.frequent_directions)
    if panel["of"] == "estimate":
        ax.plot(panel["lowest"], 0, "^", color=BLACK, markersize=4, clip_on=False, zorder=4)
    title = [condition_name(panel["condition"], "\n"), _shown_angles(panel, plan)]
    ax.set(title="\n".join(filter(None, title)), xlabel="", ylabel="", ylim=(0, None))
    ax.locator_params(axis="y", nbins=3)
    visible = rows["predicted"] > _VISIBLE_SHARE_OF_PEAK * rows["predicted"].max()
    angles = [0, *rows.loc[visible, "angle"]]
    if 0 < np.ptp(angles) < 0.6 * plan.period:
        ax.set_xlim(min(angles) - plan.period / 24, max(angles) + plan.period / 24)
        ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 1.5, 3, 4.5, 6, 9, 10]))
    else:
        circle_axis(ax, plan.period)


def distributions(sources: Sources) -> Figure:
    plan, table = sources.plan, sources.tables["distributions"].fillna({"condition": ""})
    models = leading_models(plan, sources.tables.get("model_margins"))
    groups = table.groupby(["condition", "lowest"], sort=False)
    columns = min(4, 3, key=lambda across: -groups.ngroups % across)  # the fewest gaps
    figure, axes = flow(groups.ngroups, plan.simulated, columns, 1.9)
    for ax, (_, rows) in zip(axes, groups, strict=True):
        distribution(ax, rows, models, plan)
    legend(figure)
    for ax in axes:
        ax.set_xlabel(f"{table['of'].iloc[0].capitalize()} (°)")
    figure.supylabel("Density (per °)")
    return figure
