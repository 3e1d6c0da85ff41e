"""Power and estimation error, which are simulated whatever the cohort."""

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from movingdots.figures.canvas import (
    BLACK,
    MARKERS,
    Sources,
    axis_label,
    colour,
    flow,
    guide,
    legend,
)
from movingdots.figures.wording import number


def _curve(ax: Axes, rows: pd.DataFrame, x: str, y: str, shade: str, **style: str) -> None:
    """With a standard error each way."""
    ax.vlines(rows[x], rows[y] - rows["error"], rows[y] + rows["error"], shade, linewidth=0.8)
    sns.lineplot(rows, x=x, y=y, color=shade, errorbar=None, ms=3.5, mew=0, ax=ax, **style)


def power(sources: Sources) -> Figure:
    planning = sources.settings["planning"]
    symbol, size = axis_label(planning["parameter"], unit=False), number(planning["difference"])
    titles = {
        "power": f"Trait: r = {number(planning['correlation'])} with {symbol}",
        "power_group": f"Groups: {size} SD in {symbol}",
        "power_change": f"Change: {size} SD in {symbol}",
    }
    figure, axes = flow(len(titles), True, 3, 2.4)
    for ax, (name, title) in zip(axes, titles.items(), strict=True):
        for i, (trials, rows) in enumerate(sources.tables[name].groupby("trials")):
            marker = MARKERS[i % len(MARKERS)]
            _curve(ax, rows, "participants", "power", colour(i), marker=marker, label=str(trials))
        guide(ax, y=[0.8])
        ax.set(xlabel="Participants in all", ylabel="Power", ylim=(0, 1.02), title=title)
    legend(figure, "Seen low-contrast trials a visit")
    return figure


def estimation_error(sources: Sources) -> Figure:
    parameters = sources.tables["estimation_error"].groupby("parameter", sort=False)
    figure, axes = flow(parameters.ngroups, True, 4, 2.1)
    for (parameter, rows), ax in zip(parameters, axes, strict=True):
        _curve(ax, rows, "trials", "rmse", BLACK, marker="o")
        ax.set(xlabel="Seen trials", ylabel=f"RMSE of {axis_label(str(parameter))}", ylim=(0, None))
    return figure
