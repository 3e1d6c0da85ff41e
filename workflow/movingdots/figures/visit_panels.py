"""For figures that repeat their panels at each visit."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from movingdots.figures.canvas import shown


def panel_title(visit: str | None, *others: str) -> str:
    return ". ".join(filter(None, [visit and f"Visit {shown(visit)}", *others]))


def same_range(axes: Sequence[Axes]) -> None:
    """For panels of error curves that show one measure. An empty one says that it is."""
    ends = [end for ax in axes if ax.containers for end in ax.get_ylim()] or [0, 1]
    for ax in axes:
        ax.set_ylim(min(ends), max(ends))
        if not ax.containers:
            ax.text(
                0.5, 0.8, "No data", ha="center", backgroundcolor="white", transform=ax.transAxes
            )
