"""For figures that repeat their panels at each visit."""

from collections.abc import Iterable

from matplotlib.axes import Axes

from movingdots.figures.canvas import shown


def panel_title(visit: str | None, *others: str) -> str:
    return ". ".join(filter(None, [visit and f"Visit {shown(visit)}", *others]))


def same_range(axes: Iterable[Axes]) -> None:
    """For panels that show one measure."""
    axes = list(axes)
    ends = [end for ax in axes for end in ax.get_ylim()]
    for ax in axes:
        ax.set_ylim(min(ends), max(ends))
