"""How the task went: exclusion and the staircases."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from movingdots.figures.canvas import BLACK, RED, Sources, dots, guide, literal, panels

_STAIRCASES = {"staircase_2_1": ("2/1", RED), "staircase_4_1": ("4/1", BLACK)}


def exclusion(sources: Sources) -> Figure:
    table, criteria = sources.tables["exclusion"], sources.settings["exclusion"]
    figure, axes = panels(1, 2, sources.plan.simulated, 2.7)
    kept, dropped = table[table["included"]], table[~table["included"]]
    for ax, column, label, limit in [
        (axes[0, 0], "detection", "Fraction seen at high contrast", criteria["min_detection"]),
        (axes[0, 1], "rms_error", "RMS error at high contrast (°)", criteria["max_rms_error"]),
    ]:
        dots(ax, kept.index + 1, kept[column], label="Included", alpha=0.8)
        dots(
            ax,
            dropped.index + 1,
            dropped[column],
            label="Excluded",
            color=RED,
            marker="x",
            s=22,
            linewidth=1.1,
            alpha=1,
        )
        guide(ax, y=[limit])
        ax.set(xlabel="Participant", ylabel=label)
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes[0, 0].set_ylim(0, 1.04)
    axes[0, 1].set_ylim(bottom=0)
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def staircases(sources: Sources) -> Figure:
    groups = sources.tables["staircases"].groupby("group", sort=False)
    figure, axes = panels(1, groups.ngroups, sources.plan.simulated, 2.6, sharey=True)
    for ax, (group, own) in zip(axes[0], groups, strict=True):
        for name, rows in own.groupby("staircase"):
            label, colour = _STAIRCASES[str(name)]
            low, high = rows["mean"] - rows["sd"], rows["mean"] + rows["sd"]
            ax.fill_between(rows["trial"], low, high, color=colour, alpha=0.18, linewidth=0)
            ax.plot(rows["trial"], rows["mean"], color=colour, label=f"{label} staircase")
        guide(ax, x=[sources.settings["design"]["burn_in"]])
        background = "Everyone" if group == "all" else f"Background luminance {literal(group)}"
        ax.set(xlabel="Trial", title=f"{background} (n = {own['n'].max()})")
    axes[0, 0].set(
        ylabel="Contrast above background" + " (cd/m²)" * sources.plan.paper_design, ylim=(0, None)
    )
    axes[0, -1].legend(loc="upper right")
    return figure
