"""The cumulative ratios, as the supplement prints them."""

import math

from matplotlib.figure import Figure

from movingdots.figures.canvas import BLUE, PAGE_WIDTH, RED, Sources, guide, panels, strip
from movingdots.figures.wording import directions, p_value
from movingdots.statistics import SIGNIFICANCE

_MOST_POINTS = 20


def _over_time(sources: Sources, measure: str, label: str) -> Figure:
    tests = sources.rows("temporal", measure=measure)
    stride = math.ceil(len(tests) / _MOST_POINTS) or 1
    tests = tests.iloc[stride - 1 :: stride]
    people = sources.rows("temporal_participants", measure=measure)
    people = people[people["trials"].isin(tests["trials"])].sort_values("trials", kind="stable")
    figure, [[ax]] = panels(1, 1, sources.plan.simulated, 3.3, PAGE_WIDTH)
    spacing = tests["trials"].min()
    strip(ax, people["trials"], people["value"], 0.5 * spacing)
    left, right = tests["trials"] - 0.35 * spacing, tests["trials"] + 0.35 * spacing
    ax.hlines(tests["median"], left, right, RED, linewidth=1.8, label="Median", zorder=4)
    ax.hlines(tests["lower_quartile"], left, right, BLUE, linewidth=1, label="Quartiles")
    ax.hlines(tests["upper_quartile"], left, right, BLUE, linewidth=1)
    guide(ax, y=[1])
    ax.set(xlabel="Trials so far", ylabel=label, xticks=tests["trials"])
    ax.margins(x=0.01)
    top = ax.secondary_xaxis("top")
    top.set_xticks(tests["trials"], [p_value(p).replace(" ", "") for p in tests["p"]], fontsize=6.5)
    top.set_xlabel("One-tailed p, in bold where significant", fontsize=7)
    top.tick_params(length=0)
    top.spines["top"].set_visible(False)
    for text, p in zip(top.get_xticklabels(), tests["p"], strict=True):
        text.set(fontweight="bold" if p < SIGNIFICANCE else "normal", rotation=45)
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def reaction_time(sources: Sources) -> Figure:
    frequent = directions(sources.plan.frequent_directions)
    return _over_time(sources, "rt_ratio", f"Reaction time, {frequent} / other")


def detection(sources: Sources) -> Figure:
    frequent = directions(sources.plan.frequent_directions)
    return _over_time(sources, "detection_ratio", f"Fraction detected, {frequent} / other")


def hallucinations(sources: Sources) -> Figure:
    return _over_time(sources, "p_rel", r"Hallucination ratio $p_{rel}$")
