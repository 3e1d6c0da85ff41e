"""What the pooled model found: people, effects, change and reliability."""

import textwrap

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from movingdots.figures.canvas import (
    BLACK,
    FIRST,
    GREY,
    MARKERS,
    Sources,
    axis_label,
    diagonal,
    dots,
    flow,
    guide,
    legend,
    level_colour,
    panels,
    shown,
)
from movingdots.pipeline.plan import Plan
from movingdots.pooling import verdicts

_NO_CONCLUSION = "no conclusion"


def _sound(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["informed"] & rows["converged"]]


def _points(ax: Axes, x: object, y: object, colour: str, **style: object) -> None:
    dots(ax, x, y, **{"s": 20, "color": colour, "alpha": 1, "zorder": 3} | style)


def _key(label: str, colour: str, marker: str = "o", filled: bool = True) -> Line2D:
    fill = colour if filled else "white"
    return Line2D([], [], color=colour, marker=marker, markersize=4, mfc=fill, label=label)


def _no_conclusion(ax: Axes, places: object) -> None:
    for place in np.asarray(places):
        ax.annotate(
            _NO_CONCLUSION, (0.5, place), xycoords=ax.get_yaxis_transform(), color=GREY,
            ha="center", va="center", fontsize="small", style="italic",
            bbox={"facecolor": "white", "linewidth": 0, "pad": 0},
        )  # fmt: skip


def against_plain(sources: Sources) -> Figure:
    parameters = sources.tables["pooled"].groupby("parameter", sort=False)
    figure, axes = flow(parameters.ngroups, sources.plan.simulated, 3, 2.2)
    for (parameter, rows), ax in zip(parameters, axes, strict=True):
        sound = _sound(rows)
        others = rows.drop(sound.index)
        ax.vlines(sound["plain"], sound["lower"], sound["upper"], FIRST, linewidth=0.5, alpha=0.45)
        dots(ax, sound["plain"], sound["estimate"], zorder=3)
        dots(ax, others["plain"], others["estimate"], color=GREY, marker="x", linewidth=0.7)
        diagonal(ax)
        label = axis_label(str(parameter))
        ax.set(xlabel=f"Plain {label}", ylabel=f"Pooled {label}")
    return figure


def _effect_label(effect: pd.Series, plan: Plan) -> str:
    """An interaction stands under its trait or level, and names only the visits."""
    focus, level = effect["focus"], effect["group"]
    if pd.notna(visit := effect.get("visit")):
        return f"{'× ' * pd.notna(focus)}visit {shown(visit)} − {shown(plan.visits[0])}"
    if pd.isna(level):
        return f"{shown(focus)} (1 SD)"
    pair = f"{shown(level)} − {shown(plan.levels[focus][0])}"
    return f"{shown(focus)}:\n{textwrap.fill(pair, 22, break_long_words=False)}"


def effects(sources: Sources) -> Figure:
    """A forest plot. An effect that allows no conclusion has no mark."""
    plan, table = sources.plan, sources.tables["trait_effects"]
    table = table.assign(place=table.groupby("parameter").cumcount())
    parameters = table.groupby("parameter", sort=False)
    labels = [_effect_label(row, plan) for _, row in table.drop_duplicates("place").iterrows()]
    height = 0.75 + len(labels) * (0.12 + 0.1 * max(label.count("\n") + 0.5 for label in labels))
    columns = 4 if parameters.ngroups in (4, 7, 8) else 3
    figure, axes = flow(parameters.ngroups, plan.simulated, columns, height, sharey=True)
    styles = {
        verdicts.CLEAR: (BLACK, True),
        verdicts.TENTATIVE: (BLACK, False),
        verdicts.UNCLEAR: (GREY, False),
    }
    for (parameter, rows), ax in zip(parameters, axes, strict=True):
        for verdict, (colour, filled) in styles.items():
            own = rows[rows["verdict"] == verdict]
            ax.hlines(own["place"], own["lower"], own["upper"], colour, linewidth=1.1)
            fill = colour if filled else "white"
            _points(ax, own["slope"], own["place"], fill, edgecolor=colour, linewidth=0.9)
        _no_conclusion(ax, rows.loc[~rows["verdict"].isin(verdicts.SOUND), "place"])
        guide(ax, x=[0])
        ax.set_yticks(range(len(labels)), labels)
        ax.set(xlabel=f"Effect on {axis_label(str(parameter))}", ylim=(len(labels) - 0.4, -0.6))
        ax.locator_params("x", nbins=4)
        ax.tick_params(labelleft=ax.get_subplotspec().is_first_col())  # type: ignore[union-attr]
    drawn = [verdict for verdict in styles if verdict in set(table["verdict"])]
    if drawn:
        legend(figure, handles=[_key(v, styles[v][0], filled=styles[v][1]) for v in drawn])
    return figure


def change(sources: Sources) -> Figure:
    """Each level's mean at each visit, with a run of panels for each grouping."""
    plan, table = sources.plan, sources.tables["pooled_means"].fillna({"grouping": "", "level": ""})
    parameters, groupings = list(table["parameter"].unique()), plan.groups or [""]
    if len(groupings) > 1:
        figure, grid = panels(len(groupings), len(parameters), plan.simulated, 2)
    else:
        figure, axes = flow(len(parameters), plan.simulated, 4 if len(parameters) == 4 else 3, 2)
        grid = [axes]
    keys = []
    for grouping, axes in zip(groupings, grid, strict=True):
        levels = plan.levels[grouping] if grouping else [""]
        for i, level in enumerate(levels):
            colour = level_colour(grouping, level) if grouping else BLACK
            marker, shift = MARKERS[i % len(MARKERS)], 0.3 * (i + 0.5) / len(levels) - 0.15
            name = f"{shown(grouping)}: " * (len(groupings) > 1) + shown(level)
            keys += [_key(name, colour, marker)] if grouping else []
            own = _sound(table[(table["grouping"] == grouping) & (table["level"] == level)])
            for parameter, ax in zip(parameters, axes, strict=True):
                rows = own[own["parameter"] == parameter]
                x = np.array([plan.visits.index(visit) + shift for visit in rows["visit"]])
                ax.vlines(x, rows["lower"], rows["upper"], colour, linewidth=1)
                y = rows["estimate"].to_numpy()
                sns.lineplot(x=x, y=y, color=colour, errorbar=None, linewidth=1, ax=ax)
                _points(ax, x, y, colour, marker=marker)
        for parameter, ax in zip(parameters, axes, strict=True):
            ax.set_xticks(range(len(plan.visits)), list(map(shown, plan.visits)))
            ax.set(
                xlabel="Visit", ylabel=axis_label(parameter), xlim=(-0.5, len(plan.visits) - 0.5)
            )
    if keys:
        legend(figure, handles=keys)
    return figure


def reliability(sources: Sources) -> Figure:
    table = sources.tables["reliability"]
    parameters = list(table["parameter"].unique())
    figure, [ax] = flow(1, sources.plan.simulated, 1, 0.8 + 0.3 * len(parameters))
    methods = {"plain": (BLACK, "s", -0.16), "pooled": (FIRST, "o", 0.16)}
    for method, (colour, marker, shift) in methods.items():
        rows = table[table["method"] == method]
        rows = rows.assign(place=rows["parameter"].map(parameters.index) + shift)
        sound = _sound(rows)
        ax.hlines(sound["place"], sound["lower"], sound["upper"], colour, linewidth=1.1)
        _points(ax, sound["icc"], sound["place"], colour, marker=marker)
        _no_conclusion(ax, rows.drop(sound.index)["place"])
    guide(ax, x=[0])
    ax.set_yticks(range(len(parameters)), [axis_label(name, unit=False) for name in parameters])
    ax.set(xlabel="Reliability (ICC)", ylim=(len(parameters) - 0.5, -0.5))
    ax.set_xlim(min(ax.get_xlim()[0], -0.05), 1.02)
    legend(figure, handles=[_key(name, *style[:2]) for name, style in methods.items()])
    return figure
