"""Model recovery, which is simulated whatever the cohort."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from movingdots.figures.canvas import Sources, colour, flow, shown

_CELLS_IN_100_MM = 9  # with room for a number in each


def confusion(sources: Sources) -> Figure:
    table = sources.tables["model_recovery"]
    order = pd.Index(table["simulated"].unique())
    # Models that are fitted to different trials do not compete, and their cells stay blank.
    matrix = table.pivot_table("share", "simulated", "fitted").reindex(index=order, columns=order)
    figure, [ax] = flow(1, True, 1, min(5, 2 + 0.3 * len(order)))
    sns.heatmap(
        matrix.rename(index=shown, columns=shown),
        ax=ax,
        vmin=0,
        vmax=1,
        cmap=sns.light_palette(colour(0), as_cmap=True),
        annot=len(order) <= _CELLS_IN_100_MM * sources.settings["figures"]["width_mm"] / 100,
        fmt=".2f",
        linewidths=0.5,
        xticklabels=True,
        yticklabels=True,
        cbar_kws={"label": f"Share of {table['n'].max()} simulated people"},
    )
    ax.tick_params(axis="y", rotation=0)
    ax.set(xlabel="Model with the lowest BIC", ylabel="Simulated from")
    return figure
