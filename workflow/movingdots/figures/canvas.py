"""The theme, and what all figures share."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from movingdots.analysis.outcomes import BY_DIRECTION, MEASURES
from movingdots.config import Settings
from movingdots.models import MODELS
from movingdots.models.definition import SIGMA_M
from movingdots.pipeline.plan import Plan

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLACK, RED, BLUE, GREEN, GREY = "#000000", "#D55E00", "#0072B2", "#009E73", "#8C8C8C"
_DOTS: dict[str, Any] = {"s": 10, "color": BLACK, "alpha": 0.6, "linewidth": 0}
PAGE_WIDTH = 7.2  # inches: two journal columns
THEME: dict[Any, Any] = {
    "font.size": 8,
    "figure.constrained_layout.h_pad": 0.06,
    "figure.constrained_layout.w_pad": 0.06,
    "xtick.labelsize": 7.5,
    "ytick.labelsize": 7.5,
    "lines.linewidth": 1.2,
    "font.sans-serif": ["DejaVu Sans"],  # ships with Matplotlib, so it is the same anywhere
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 8,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # keeps text editable
    "savefig.dpi": 200,
}
_PARAMETERS = {p.name: p for model in MODELS.values() for p in (*model.parameters, SIGMA_M)}


class Sources(NamedTuple):
    tables: Mapping[str, pd.DataFrame]
    settings: Settings
    known_plan: Plan | None

    @property
    def plan(self) -> Plan:
        assert self.known_plan, "a figure of a named target has no cohort"
        return self.known_plan

    def rows(self, table: str, **wanted: object) -> pd.DataFrame:
        """The rows of a table whose columns have these values."""
        rows = self.tables[table]
        for column, value in wanted.items():
            rows = rows[rows[column] == value]
        return rows


def literal(text: object) -> str:
    """Users' text, which Matplotlib must not read as mathematics or as a hidden label."""
    escaped = str(text).replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped


def axis_label(quantity: str) -> str:
    if parameter := _PARAMETERS.get(quantity):
        return f"${parameter.symbol}$" + ("" if parameter.kind == "share" else " (°)")
    return (MEASURES | BY_DIRECTION)[quantity].label


def panels(
    rows: int,
    columns: int,
    simulated: bool,
    row_height: float = 2.3,
    width: float | None = None,
    **sharing: Any,
) -> tuple[Figure, Any]:
    """A figure and its axes, as (row, column)."""
    size = (width or min(PAGE_WIDTH, 3.6 * columns), rows * row_height + 0.2)
    figure = Figure(figsize=size, layout="constrained")
    if simulated:
        figure.suptitle(
            "Simulated data", x=0.995, ha="right", fontsize=7, color="#555555", style="italic"
        )
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing)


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


def direction_axis(
    ax: Axes, plan: Plan, label: str = "Motion direction (°)", whole_circle: bool = False
) -> None:
    guide(ax, x=plan.frequent_directions)
    ax.set_xlabel(label)
    if whole_circle:
        ax.set(xlim=(-180, 180), xticks=np.arange(-180, 181, 90))
    elif len(plan.directions) <= 9:
        ax.set_xticks(plan.directions[::2])
    else:
        ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 1.5, 3, 4.5, 6, 9, 10]))


def error_curve(ax: Axes, rows: pd.DataFrame, colour: str, label: str, marker: str = "o") -> None:
    """A table's `mean` and `error` by `direction`."""
    ax.errorbar(
        rows["direction"], rows["mean"], rows["error"], color=colour, label=label,
        marker=marker, markersize=2.5, linewidth=1, elinewidth=0.7,
    )  # fmt: skip


def dots(ax: Axes, x: Any, y: Any, **style: Any) -> None:
    ax.scatter(x, y, **_DOTS | style)


def strip(ax: Axes, places: Any, values: Any, width: float) -> None:
    """Dots spread sideways in a fixed pattern, so that no random number is needed."""
    offsets = (np.arange(len(values)) * 0.618034) % 1 - 0.5
    dots(ax, np.asarray(places) + offsets * width, values, s=5, color="#555555")


def draw(drawing: str, sources: Sources) -> Figure:
    """Draws a figure by the `drawing` that the catalogue gives it."""
    mpl.rcParams.update(THEME)
    module, function = drawing.split(".")
    return getattr(import_module(f"movingdots.figures.{module}"), function)(sources)


def save(figure: Figure, pdf: str, png: str) -> None:
    figure.savefig(png)
    figure.set_layout_engine("none")  # laying out takes as long as drawing
    figure.savefig(pdf, metadata={"CreationDate": None})
