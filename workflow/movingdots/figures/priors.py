"""Fitted priors: each person's, their mean, and how a learned one changes."""

from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from movingdots.figures.canvas import (
    BLACK,
    Sources,
    angle_name,
    direction_axis,
    dots,
    flow,
    legend,
    literal,
    model_colour,
    shown,
)

_DENSITY = "Prior density (per °)"


def condition_name(condition: str, between: str = ", ") -> str:
    """Such as "coherence = 0.06; block = 2", by its display names."""
    pairs = (each.split(" = ") for each in condition.split("; ") if each)
    return between.join(" ".join(map(shown, pair)) for pair in pairs)


def _sitting_name(key: tuple[object, ...]) -> str:
    person = f"Person {key[0]}" if str(key[0]).isdigit() else literal(key[0])
    return ", visit ".join([person, *map(shown, key[1:])])


def _shades(sources: Sources) -> dict[str, Any]:
    """The model's colour, or from pale to dark if the prior differs by condition."""
    table = sources.tables["priors"]
    conditions = table["condition"].fillna("").unique()
    colour = model_colour(table["model"].iloc[0]) if len(table) else BLACK
    if len(conditions) <= 1:
        return {"": colour} | dict.fromkeys(conditions, colour)
    ramp = sns.blend_palette([sns.light_palette(colour, 4)[1], colour, BLACK], len(conditions))
    return dict(zip(conditions, ramp, strict=True))


def _key(shades: dict[str, Any]) -> list[Line2D]:
    named = {name: shade for name, shade in shades.items() if name}
    return [
        Line2D([], [], color=shade, label=condition_name(name)) for name, shade in named.items()
    ]


def _draw(ax: Axes, sources: Sources, rows: pd.DataFrame) -> None:
    shades, known = _shades(sources), rows.dropna(subset="density").fillna({"condition": ""})
    for condition, curve in known.groupby("condition", sort=False):
        sns.lineplot(
            curve, x="direction", y="density", ax=ax, estimator=None, color=shades[str(condition)],
            linestyle=":" if curve["flag"].notna().any() else "-",
        )  # fmt: skip
    direction_axis(ax, sources.plan, whole_circle=True)
    if known.empty:
        ax.text(0.5, 0.5, "the data show\nno prior", ha="center", transform=ax.transAxes,
                va="center", style="italic", backgroundcolor="white")  # fmt: skip
        ax.set_yticks([])
    else:
        ax.set_ylim(0, 1.08 * known["density"].max())
        ax.locator_params(axis="y", nbins=3)


def mean_prior(ax: Axes, sources: Sources, visit: str | None) -> None:
    _draw(ax, sources, sources.rows("priors", curve="mean", visit=visit))
    for line in _key(_shades(sources)):
        ax.add_line(line)
    ax.set_ylabel("Mean prior (per °)")


def _nobody(sources: Sources) -> Figure:
    figure, [ax] = flow(1, sources.plan.simulated, 1, 0.8)
    ax.text(0.5, 0.5, "No one's data show a prior", ha="center")
    ax.set_axis_off()
    return figure


def individuals(sources: Sources) -> Figure:
    people = sources.rows("priors", curve="participant").groupby(sources.plan.keys, sort=False)
    if not people.ngroups:
        return _nobody(sources)
    figure, axes = flow(people.ngroups, sources.plan.simulated, 4, 1.6, letters=False)
    for ax, (key, rows) in zip(axes, people, strict=True):
        _draw(ax, sources, rows)
        flags = rows.dropna(subset="density")["flag"].dropna().unique()
        # Several flags, or that a part is not informed, would not fit over a panel.
        note = flags[0] if len(flags) == 1 and len(flags[0]) < 12 else "flagged"
        ax.set(title=_sitting_name(key) + f"\n({note})" * bool(len(flags)), ylabel="")
    figure.supylabel(_DENSITY)
    if handles := _key(_shades(sources)):
        legend(figure, handles=handles)
    return figure


def over_time(sources: Sources) -> Figure:
    plan = sources.plan
    people = sources.tables["prior_over_time"].groupby(plan.keys, sort=False)
    if not people.ngroups:
        return _nobody(sources)
    figure, axes = flow(people.ngroups, plan.simulated, 1, 1.7)
    for ax, (key, rows) in zip(axes, people, strict=True):
        grid = rows.pivot_table("density", "direction", "trial")
        shades = sns.light_palette(model_colour(rows["model"].iloc[0]), as_cmap=True)
        # A first few narrow peaks would leave all the rest pale.
        top = float(rows["density"].quantile(0.995))
        cells = ax.pcolormesh(
            grid.columns, grid.index, grid, cmap=shades, vmin=0, vmax=top, rasterized=True
        )
        figure.colorbar(cells, ax=ax, label="Prior (per °)", pad=0.015, aspect=12, extend="max")
        last = rows.drop_duplicates("trial")
        dots(ax, last["trial"], last["previous_direction"], s=2.5, alpha=0.8)
        half = plan.period / 2
        ax.set(title=_sitting_name(key), xlabel="Trial", ylabel=angle_name(plan.period))
        ax.set(ylim=(-half, half), yticks=[-half, 0, half], xlim=(1, last["trial"].max()))
    return figure
