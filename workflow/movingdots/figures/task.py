"""How the task went: exclusion and the staircases."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from movingdots.analysis.visits import each_visit
from movingdots.figures.canvas import BLACK, SECOND, Sources, band, dots, flow, guide, legend, shown
from movingdots.figures.visit_panels import panel_title

_STAIRCASES = {"staircase_2_1": ("2/1", SECOND), "staircase_4_1": ("4/1", BLACK)}


def exclusion(sources: Sources) -> Figure:
    table, criteria = sources.tables["exclusion"], sources.settings["exclusion"]
    table = table.assign(place=pd.factorize(table["participant"])[0] + 1)
    figure, axes = flow(2, sources.plan.simulated, row_height=2.5)
    kept, dropped = table[table["included"]], table[~table["included"]]
    cross = {"color": SECOND, "marker": "x", "s": 22, "linewidth": 1.1, "alpha": 1}
    for ax, column, label, limit in [
        (axes[0], "detection", "Fraction seen at high contrast", criteria["min_detection"]),
        (axes[1], "rms_error", "RMS error at high contrast (°)", criteria["max_rms_error"]),
    ]:
        dots(ax, kept["place"], kept[column], label="Included", alpha=0.8)
        dots(ax, dropped["place"], dropped[column], label="Excluded", **cross)
        guide(ax, y=[limit])
        ax.set(xlabel="Participant", ylabel=label)
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes[0].set_ylim(0, 1.04)
    axes[1].set_ylim(bottom=0)
    legend(figure)
    return figure


def staircases(sources: Sources) -> Figure:
    plan, burn_in = sources.plan, sources.settings["design"]["burn_in"]
    parts = [
        (visit, group, own)
        for visit, rows in each_visit(plan, sources.tables["staircases"])
        for group, own in rows.groupby("group", sort=False)
    ]
    figure, axes = flow(len(parts), plan.simulated, 2, 2.5, sharey=True)
    for ax, (visit, group, own) in zip(axes, parts, strict=True):
        for name, rows in own.groupby("staircase"):
            label, colour = _STAIRCASES[str(name)]
            band(ax, rows["trial"], rows["mean"] - rows["sd"], rows["mean"] + rows["sd"], colour)
            sns.lineplot(
                rows, x="trial", y="mean", estimator=None, color=colour, ax=ax,
                label=f"{label} staircase",
            )  # fmt: skip
        guide(ax, x=[burn_in] * bool(burn_in))
        background = "Everyone" if group == "all" else f"Background luminance {shown(group)}"
        ax.set(
            xlabel="Trial",
            ylabel="Contrast above background" + " (cd/m²)" * plan.paper_design,
            title=panel_title(visit, f"{background} (n = {own['n'].max()})"),
        )
    axes[0].set_ylim(bottom=0)
    legend(figure)
    return figure
