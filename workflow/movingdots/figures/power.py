"""Power and estimation error, which are simulated whatever the cohort."""

from itertools import cycle

from matplotlib.figure import Figure

from movingdots.figures.canvas import (
    BLACK,
    FIRST,
    SECOND,
    THIRD,
    Sources,
    axis_label,
    guide,
    panels,
)
from movingdots.figures.wording import number


def power(sources: Sources) -> Figure:
    planning, table = sources.settings["planning"], sources.tables["power"]
    figure, [axes] = panels(1, 2, True, 3, sharey=True)
    labels = {"participants": "Participants", "trials": "Seen low-contrast trials"}
    for ax, (x, curve) in zip(
        axes, [("participants", "trials"), ("trials", "participants")], strict=True
    ):
        styles = zip(cycle([BLACK, FIRST, THIRD, SECOND]), cycle("osv^D"))
        for (level, rows), (colour, marker) in zip(table.groupby(curve), styles, strict=False):
            ax.errorbar(
                rows[x],
                rows["power"],
                rows["error"],
                color=colour,
                marker=marker,
                markersize=3,
                label=f"{level} {curve}",
            )
        guide(ax, y=[0.8])
        ax.set(xlabel=labels[x], ylim=(0, 1.02))
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    symbol = axis_label(planning["parameter"], unit=False)
    axes[0].set_ylabel(f"Power for r = {number(planning['correlation'])} with {symbol}")
    return figure


def estimation_error(sources: Sources) -> Figure:
    parameters = sources.tables["estimation_error"].groupby("parameter", sort=False)
    figure, [axes] = panels(1, parameters.ngroups, True, 2.1)
    for (parameter, rows), ax in zip(parameters, axes, strict=True):
        ax.errorbar(
            rows["trials"], rows["rmse"], rows["error"], color=BLACK, marker="o", markersize=3
        )
        ax.set(ylabel=f"RMSE of {axis_label(str(parameter))}", ylim=(0, None))
    figure.supxlabel("Seen low-contrast trials", fontsize=8)
    return figure
