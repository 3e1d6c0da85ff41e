"""Pooled estimates against the plain fits."""

from matplotlib.figure import Figure

from movingdots.figures.canvas import BLUE, Sources, axis_label, diagonal, dots, panels


def against_plain(sources: Sources) -> Figure:
    parameters = sources.tables["pooled"].groupby("parameter", sort=False)
    figure, axes = panels(2, 3, sources.plan.simulated, 2.4)
    for (parameter, rows), ax in zip(parameters, axes.flat, strict=False):
        ax.vlines(rows["plain"], rows["lower"], rows["upper"], BLUE, linewidth=0.5, alpha=0.45)
        dots(ax, rows["plain"], rows["estimate"], zorder=3)
        diagonal(ax)
        label = axis_label(str(parameter))
        ax.set(xlabel=f"Plain {label}", ylabel=f"Pooled {label}")
    axes.flat[-1].set_axis_off()
    return figure
