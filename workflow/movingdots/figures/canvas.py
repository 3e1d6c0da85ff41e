"""The theme, and what all figures share."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.style import context as style_context
from matplotlib.ticker import MaxNLocator

from movingdots.config import Settings, load_settings
from movingdots.figures.labels import Labels
from movingdots.figures.sheet import MM_PER_INCH, Sheet
from movingdots.figures.sheet import save as save
from movingdots.figures.style import BLACK as BLACK
from movingdots.figures.style import FIRST as FIRST
from movingdots.figures.style import GREY as GREY
from movingdots.figures.style import PALE as PALE
from movingdots.figures.style import SECOND as SECOND
from movingdots.figures.style import Style
from movingdots.pipeline.plan import Plan
from movingdots.pipeline.tables import rows_where

MARKERS = "osv^DP<>Xph*"
"""To go with the palette's colours, for readers who cannot tell those apart."""
_DOTS: dict[str, Any] = {"s": 10, "color": BLACK, "alpha": 0.6, "linewidth": 0}
_JOURNAL: dict[Any, Any] = {
    **dict.fromkeys(["axes.labelsize", "axes.titlesize", "figure.labelsize"], "medium"),
    **dict.fromkeys(["legend.fontsize", "legend.title_fontsize"], "medium"),
    **dict.fromkeys(["axes.linewidth", "xtick.major.width", "ytick.major.width"], 0.8),
    **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 3),
    **dict.fromkeys(["figure.constrained_layout.h_pad", "figure.constrained_layout.w_pad"], 0.06),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
    "lines.linewidth": 1.2,
    "lines.solid_capstyle": "butt",
    "text.hinting": "no_hinting",  # so that a label takes the same room at any resolution
    "pdf.fonttype": 42,  # these two keep text editable
    "svg.fonttype": "none",
    "svg.hashsalt": "movingdots",  # or its ids would differ from run to run
}
_CURRENT: ContextVar[tuple[Style, Labels]] = ContextVar("theme")


class Sources(NamedTuple):
    tables: Mapping[str, pd.DataFrame]
    settings: Settings
    known_plan: Plan | None

    @property
    def plan(self) -> Plan:
        assert self.known_plan, "a figure of a named target has no cohort"
        return self.known_plan

    def rows(self, table: str, **wanted: object) -> pd.DataFrame:
        return rows_where(self.tables[table], **wanted)


@contextmanager
def theme(settings: Settings | None = None, plan: Plan | None = None) -> Iterator[None]:
    """What is drawn inside follows the `figures` setting. Outside, Matplotlib is as it was."""
    if not settings or "figures" not in settings:
        settings = load_settings() | (settings or {})
    style = Style(settings["figures"], plan)
    points = 8 if style.setting["width_mm"] > 120 else 7
    own = {
        "font.size": points,
        **dict.fromkeys(["xtick.labelsize", "ytick.labelsize"], points - 0.5),
        "font.family": [style.font, "DejaVu Sans"],  # the second has the letters that one lacks
        "mathtext.default": "regular",
        "axes.prop_cycle": cycler(color=style.palette),
        "savefig.dpi": style.setting["dpi"],
    }
    look = sns.axes_style("ticks") | sns.plotting_context("paper") | _JOURNAL | own
    token = _CURRENT.set((style, Labels(settings, plan.models if plan else None)))
    try:
        with style_context(["default", look]):
            yield
    finally:
        _CURRENT.reset(token)


def colour(place: int) -> str:
    return _CURRENT.get()[0].colour(place)


def level_colour(grouping: str, level: str) -> str:
    return _CURRENT.get()[0].level_colour(grouping, level)


def model_colour(model: str) -> str:
    return _CURRENT.get()[0].model_colour(model)


def labels() -> Labels:
    return _CURRENT.get()[1]


def literal(text: object) -> str:
    """Users' text, which Matplotlib must not read as mathematics or as a hidden label."""
    escaped = str(text).replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped


def shown(column_or_level: object) -> str:
    """A column, level or model by its display name, as literal text."""
    return literal(_CURRENT.get()[0].name(column_or_level))


def axis_label(quantity: str, unit: bool = True) -> str:
    """For a parameter, by its public name, or for a measure."""
    label = labels().of(quantity)
    text = f"${label.symbol}$" if label.symbol else literal(label.words)
    level = f" [{literal(label.level)}]" if label.level else ""
    return text + level + (f" ({label.unit})" if unit and label.unit else "")


def _sheet(
    runs: Sequence[int], columns: int, simulated: bool, row_height: float,
    wide: Collection[int] = (), letters: bool = True, sharex: bool = False, sharey: bool = False,
) -> tuple[Figure, list[Axes]]:  # fmt: skip
    figure = Sheet(_CURRENT.get()[0].setting["width_mm"] / MM_PER_INCH)
    if simulated:
        figure.suptitle("Simulated data", x=0.995, ha="right", fontsize=7, color="#555555")
    axes = figure.add_panels(runs, columns, row_height, wide)
    figure.lettered = axes if letters else []
    for ax in axes[1:]:
        if sharex:
            ax.sharex(axes[0])
        if sharey:
            ax.sharey(axes[0])
    return figure, axes


def flow(
    count: int, simulated: bool, columns: int = 3, row_height: float = 2.3, **options: Any
) -> tuple[Figure, list[Axes]]:
    """A figure and `count` panels, `columns` abreast at 183 mm and fewer if it is narrower.

    The options are `wide` (the panels that take a whole row), `letters`, `sharex` and `sharey`.
    """
    return _sheet([count], max(min(columns, count), 1), simulated, row_height, **options)


def panels(
    rows: int, columns: int, simulated: bool, row_height: float = 2.3, **options: Any
) -> tuple[Figure, Any]:
    """As `flow`, where rows have a meaning: the axes are (row, column), however a row wraps."""
    figure, axes = _sheet([columns] * rows, columns, simulated, row_height, **options)
    return figure, np.array(axes, object).reshape(rows, columns)


def legend(figure: Figure, title: str | None = None, handles: Sequence[Any] | None = None) -> None:
    """One key under the figure, for all that is labelled in it, in as few rows as fit."""
    if handles is None:
        pairs = [zip(*ax.get_legend_handles_labels()[::-1], strict=True) for ax in figure.axes]
        entries = {label: handle for each in pairs for label, handle in each}
    else:
        entries = {handle.get_label(): handle for handle in handles}
    for ax in figure.axes:
        if own := ax.get_legend():  # seaborn adds one to each panel
            own.remove()
    for columns in range(len(entries), 0, -1):
        key = figure.legend(
            entries.values(), entries, title=title, loc="outside lower center",
            ncols=columns, columnspacing=1.4, handletextpad=0.5,
        )  # fmt: skip
        extent = key.get_window_extent()
        if columns == 1 or extent.width <= 0.97 * figure.bbox.width:
            figure.set_figheight(figure.get_figheight() + extent.height / figure.dpi)
            return
        key.remove()


def guide(ax: Axes, x: Iterable[float] = (), y: Iterable[float] = ()) -> None:
    """Dashed reference lines."""
    for draw_line, places in [(ax.axvline, x), (ax.axhline, y)]:
        for place in places:
            draw_line(place, color=GREY, linestyle="--", linewidth=0.7, zorder=0)


def diagonal(ax: Axes) -> None:
    """Gives both axes one range, and draws the line on which they agree."""
    ends = [*ax.get_xlim(), *ax.get_ylim()]
    limits = (min(ends), max(ends))
    ax.plot(limits, limits, "--", color=GREY, linewidth=0.7, zorder=0)
    ax.set(xlim=limits, ylim=limits)
    ax.locator_params(nbins=4)


def angle_name(period: float) -> str:
    return "Orientation (°)" if period == 180 else "Motion direction (°)"


def circle_axis(ax: Axes, period: float) -> None:
    """An x axis that runs once around the circle, with room for a point at either end."""
    ax.set(xticks=np.linspace(-period / 2, period / 2, 5), xlim=(-0.53 * period, 0.53 * period))


def direction_axis(
    ax: Axes, plan: Plan, label: str | None = None, whole_circle: bool = False
) -> None:
    guide(ax, x=plan.frequent_directions)
    ax.set_xlabel(angle_name(plan.period) if label is None else label)
    if whole_circle or plan.continuous or np.ptp(plan.directions) > 0.75 * plan.period:
        circle_axis(ax, plan.period)
    elif len(plan.directions) <= 9:
        ax.set_xticks(plan.directions[:: 1 if len(plan.directions) <= 5 else 2])
    else:
        ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 1.5, 3, 4.5, 6, 9, 10]))


def error_curve(ax: Axes, rows: pd.DataFrame, colour: str, label: str, marker: str = "o") -> None:
    """A table's `mean` and `error` by `direction`."""
    ax.errorbar(
        rows["direction"], rows["mean"], rows["error"], color=colour, label=label,
        marker=marker, markersize=2.5, linewidth=1, elinewidth=0.7,
    )  # fmt: skip


def band(ax: Axes, x: Any, lower: Any, upper: Any, colour: str) -> None:
    ax.fill_between(x, lower, upper, color=colour, alpha=0.2, linewidth=0)


def dots(ax: Axes, x: Any, y: Any, **style: Any) -> None:
    x, y = np.asarray(x, float), np.asarray(y, float)
    sns.scatterplot(x=x, y=y, ax=ax, legend=False, **_DOTS | style)


def strip(ax: Axes, places: Any, values: Any, width: float, **style: Any) -> None:
    """Dots spread sideways in a fixed pattern, so that no random number is needed."""
    offsets = (np.arange(len(values)) * 0.618034) % 1 - 0.5
    dots(ax, np.asarray(places) + offsets * width, values, **{"s": 5, "color": "#555555"} | style)


def finish(figure: Figure) -> Figure:
    """Letters the panels and lays them out. Call it inside `theme`."""
    if isinstance(figure, Sheet):
        figure.finish()
    return figure


def draw(drawing: str, sources: Sources) -> Figure:
    """Draws a figure by the `drawing` that the catalogue gives it."""
    module, function = drawing.split(".")
    with theme(sources.settings, sources.known_plan):
        return finish(getattr(import_module(f"movingdots.figures.{module}"), function)(sources))
