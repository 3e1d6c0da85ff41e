"""Figures of the named targets, which are simulated whatever the cohort."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from movingdots.figures.canvas import BLACK, BLUE, GREEN, RED, Sources, axis_label, guide, panels
from movingdots.figures.wording import number


def confusion(sources: Sources) -> Figure:
    table = sources.tables["model_recovery"]
    order = pd.Index(table["simulated"].unique())
    matrix = table.pivot_table("share", "simulated", "fitted").reindex(index=order, columns=order)
    figure, [[ax]] = panels(1, 1, True, 5, width=6.2)
    places = np.arange(len(order))
    cells = ax.pcolormesh(places, places, matrix, vmin=0, vmax=1, cmap="Blues", edgecolor="white")
    figure.colorbar(cells, label=f"Share of {table['n'].max()} simulated people")
    # Models that are fitted to different trials do not compete, and their cells stay blank.
    for (row, column), share in np.ma.ndenumerate(np.ma.masked_invalid(matrix.to_numpy())):
        colour = "white" if share > 0.55 else BLACK
        ax.text(column, row, f"{share:.2f}", ha="center", va="center", color=colour)
    ax.set_xticks(places, order, rotation=90)
    ax.set_yticks(places, order)
    ax.invert_yaxis()
    ax.spines[:].set_visible(False)
    ax.set(xlabel="Model with the lowest BIC", ylabel="Simulated from")
    return figure


def power(sources: Sources) -> Figure:
    planning, table = sources.settings["planning"], sources.tables["power"]
    figure, [axes] = panels(1, 2, True, 3, sharey=True)
    labels = {"participants": "Participants", "trials": "Seen low-contrast trials"}
    for ax, (x, curve) in zip(
        axes, [("participants", "trials"), ("trials", "participants")], strict=True
    ):
        styles = zip(cycle([BLACK, BLUE, GREEN, RED]), cycle("osv^D"))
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
    symbol = axis_label(planning["parameter"]).removesuffix(" (°)")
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
