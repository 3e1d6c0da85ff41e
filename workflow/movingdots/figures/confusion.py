"""Model recovery, which is simulated whatever the cohort."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from movingdots.figures.canvas import BLACK, Sources, panels


def confusion(sources: Sources) -> Figure:
    table = sources.tables["model_recovery"]
    order = pd.Index(table["simulated"].unique())
    matrix = table.pivot_table("share", "simulated", "fitted").reindex(index=order, columns=order)
    figure, [[ax]] = panels(1, 1, True, 5)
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
