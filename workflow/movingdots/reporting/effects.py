"""The pooled effects as the report tells them, each with the paper's test of the same thing."""

import math
from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import pandas as pd

from movingdots.models import parameter_named
from movingdots.pipeline.plan import Plan
from movingdots.pooling import verdicts
from movingdots.reporting.markup import anchor
from movingdots.statistics import SIGNIFICANCE

Row = dict[Any, Any]
Tables = Mapping[str, pd.DataFrame]


class PlainTest(NamedTuple):
    name: str
    p: float
    """Corrected. With several visits, the least."""
    rising: bool
    anchor: str


class Contrast(NamedTuple):
    """A trait, a level, a visit, or one of the first two with a visit. Others are empty."""

    focus: str
    group: str
    visit: str
    effects: list[Row]
    """One for each parameter."""

    @property
    def anchor(self) -> str:
        return anchor("effects", *self[:3])

    def having(self, *wanted: str) -> list[Row]:
        return [effect for effect in self.effects if effect["verdict"] in wanted]


def decimals(lower: float, upper: float) -> int:
    """Enough for two digits of an interval's width."""
    return min(max(1 - math.floor(math.log10(upper - lower)), 0), 6) if upper > lower else 2


def _plain_test(effect: Row, tables: Tables, plan: Plan) -> PlainTest | None:
    focus, group, visit, parameter = map(effect.get, ("focus", "group", "visit", "parameter"))
    name = "group_comparison" if group else "correlations" if focus else "change"
    if (focus and visit) or name not in tables:
        return None
    tests = tables[name][tables[name]["measure"] == parameter]
    if group:
        pair = [plan.levels[str(focus)][0], group]
        tests = tests[
            (tests["grouping"] == focus) & tests[["group_1", "group_2"]].isin(pair).all(axis=1)
        ]
        rising = (tests["z"] > 0) == (tests["group_1"] == group)
        words, place, p = "rank sum", ["group", focus], tests["p_bonferroni"]
    elif focus:
        tests = tests[tests["trait"] == focus]
        rising, p = tests["robust_r"] > 0, tests["resistant_p_bonferroni"]
        words, place = "robust regression", ["correlation", focus]
    else:
        tests = tests[tests["visit"] == visit]
        rising, p = tests["z"] > 0, tests["p_bonferroni"]
        words, place = "signed rank", ["change"]
    if not p.count():
        return None
    best = int(p.argmin())
    when = tests["visit"].iloc[best] if plan.visits else ""
    return PlainTest(words, p.iloc[best], bool(rising.iloc[best]), anchor(*place, parameter, when))


def _told(effect: Row, tables: Tables, plan: Plan) -> Row:
    """`agrees` is None where there is no plain test, and `overruled` if only that finds it."""
    same_model = plan.pooled_model == plan.reference_model
    plain = _plain_test(effect, tables, plan) if same_model else None
    significant = plain is not None and plain.p < SIGNIFICANCE
    return effect | {
        "anchor": anchor("effect", *map(effect.get, ("focus", "group", "visit", "parameter"))),
        "plain": plain,
        "agrees": plain and significant and plain.rising == (effect["slope"] > 0),
        "overruled": significant and effect["verdict"] == verdicts.UNCLEAR,
    }


def contrasts(tables: Tables, plan: Plan) -> list[Contrast]:
    if "trait_effects" not in tables:
        return []
    names = ["focus", "group", "visit"]
    table = tables["trait_effects"]
    table = table.assign(**table.reindex(columns=names).astype(object).fillna(""))
    return [
        Contrast(focus, group, visit, [_told(effect, tables, plan) for effect in rows])
        for (focus, group, visit), rows in groupby(table.to_dict("records"), itemgetter(*names))
    ]


def context(tables: Tables, plan: Plan) -> dict[str, Any]:
    """What the templates on pooling use."""
    return {
        "effects": contrasts(tables, plan),
        "pooled_model": plan.pooled_model,
        "verdicts": verdicts,
        "decimals": decimals,
        "parameter_named": parameter_named,
    }
