"""The cumulative ratios, as the supplement prints them."""

import math

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from movingdots.analysis.visits import each_visit
from movingdots.figures.canvas import FIRST, SECOND, Sources, flow, guide, legend, strip
from movingdots.figures.visit_panels import panel_title
from movingdots.figures.wording import directions, p_value
from movingdots.statistics import SIGNIFICANCE

_MM_PER_POINT = 9


def _panel(ax: Axes, tests: pd.DataFrame, people: pd.DataFrame) -> None:
    people = people[people["trials"].isin(tests["trials"])].sort_values("trials", kind="stable")
    spacing = tests["trials"].diff().fillna(tests["trials"]).iloc[-1]
    strip(ax, people["trials"], people["value"], 0.5 * spacing)
    left, right = tests["trials"] - 0.35 * spacing, tests["trials"] + 0.35 * spacing
    ax.hlines(tests["median"], left, right, SECOND, linewidth=1.8, label="Median", zorder=4)
    ax.hlines(tests["lower_quartile"], left, right, FIRST, linewidth=1, label="Quartiles")
    ax.hlines(tests["upper_quartile"], left, right, FIRST, linewidth=1)
    guide(ax, y=[1])
    ax.set_xticks(tests["trials"])
    ax.margins(x=0.01)
    top = ax.secondary_xaxis("top")
    top.set_xticks(tests["trials"], [p_value(p).replace(" ", "") for p in tests["p"]], fontsize=6.5)
    top.set_xlabel("One-tailed p, in bold where significant", fontsize=7)
    top.tick_params(length=0)
    top.spines["top"].set_visible(False)
    for text, p in zip(top.get_xticklabels(), tests["p"], strict=True):
        text.set(fontweight="bold" if p < SIGNIFICANCE else "normal", rotation=45)


def _over_time(sources: Sources, measure: str, label: str) -> Figure:
    plan = sources.plan
    visits = list(each_visit(plan, sources.rows("temporal", measure=measure).query("n > 0")))
    most = max(sources.settings["figures"]["width_mm"] // _MM_PER_POINT, 1)
    figure, axes = flow(max(len(visits), 1), plan.simulated, 1, 3.1, sharey=True)
    for ax, (visit, tests) in zip(axes, visits, strict=False):
        if stride := math.ceil(len(tests) / most):  # the last point is always among those drawn
            own = sources.rows("temporal_participants", measure=measure, visit=visit)
            _panel(ax, tests.iloc[::-stride].iloc[::-1], own)
        ax.set(xlabel="Trials so far", ylabel=label, title=panel_title(visit))
    legend(figure)
    return figure


def reaction_time(sources: Sources) -> Figure:
    frequent = directions(sources.plan.frequent_directions)
    return _over_time(sources, "rt_ratio", f"Reaction time,\n{frequent} / other")


def detection(sources: Sources) -> Figure:
    frequent = directions(sources.plan.frequent_directions)
    return _over_time(sources, "detection_ratio", f"Fraction detected,\n{frequent} / other")


def hallucinations(sources: Sources) -> Figure:
    return _over_time(sources, "p_rel", r"Hallucination ratio $p_{rel}$")
