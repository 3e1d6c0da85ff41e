"""The plain tests of traits, groups and change, on each person's measures and parameters.

Each test is made again without the people whose estimate of that parameter is flagged.
"""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from movingdots.analysis.outcomes import families
from movingdots.analysis.people import flag_summary
from movingdots.analysis.visits import each_visit
from movingdots.data.levels import in_order
from movingdots.pipeline.plan import Plan
from movingdots.pipeline.study import Study
from movingdots.statistics import SIGNIFICANCE
from movingdots.statistics.association import associate
from movingdots.statistics.corrections import bonferroni
from movingdots.statistics.ranks import kruskal_wallis, rank_sum, signed_rank
from movingdots.statistics.samples import median


class _Outcome(NamedTuple):
    """One measure at one visit. The series are indexed by participant."""

    name: str
    visit: str | None
    values: pd.Series[float]
    flags: pd.Series[str]
    family: int
    """How many outcomes are corrected together, at one visit."""

    @property
    def unflagged(self) -> pd.Series[float]:
        return self.values.where(self.flags.isna())


def _outcomes(outcomes: pd.DataFrame, plan: Plan) -> Iterator[_Outcome]:
    """The model's parameters are one family, as in the article, and the rest are another."""
    by_measure = dict(list(outcomes.set_index("participant").groupby("measure")))
    for family in families(outcomes["measure"], plan):
        for name in family:
            for visit, own in each_visit(plan, by_measure[name]):
                yield _Outcome(name, visit, own["value"], own["flag"], len(family))


def _table(rows: list[dict[str, Any]], plan: Plan, *tests: str) -> pd.DataFrame:
    """With each of these columns of p also corrected."""
    table = pd.DataFrame(rows).drop(columns=[] if plan.visits else ["visit"])
    return table.assign(**{f"{p}_bonferroni": bonferroni(table[p], table["tests"]) for p in tests})


def _disagree(table: pd.DataFrame, *tests: str) -> pd.Series[bool]:
    significant = table[[f"{p}_bonferroni" for p in tests]] < SIGNIFICANCE
    return significant.any(axis=1) & ~significant.all(axis=1)


def correlations_table(study: Study, outcomes: pd.DataFrame) -> pd.DataFrame:
    plan, rows = study.plan, []
    for trait, outcome in product(plan.traits, _outcomes(outcomes, plan)):
        scores = study.participants[trait].reindex(outcome.values.index)
        flags = outcome.flags[scores.notna()]
        found = associate(scores, outcome.values)
        without = associate(scores, outcome.unflagged) if flags.count() else found
        rows.append(
            {"trait": trait, "measure": outcome.name, "visit": outcome.visit}
            | found._asdict()
            | {"tests": outcome.family * max(len(plan.visits), 1)}
            | flag_summary(flags)
            | {"unflagged_r": without.robust_r, "unflagged_p": without.resistant_p}
        )
    table = _table(rows, plan, "spearman_p", "robust_p", "resistant_p", "unflagged_p")
    return table.assign(
        tests_disagree=_disagree(table, "resistant_p", "robust_p", "spearman_p"),
        rests_on_flags=_disagree(table, "resistant_p", "unflagged_p"),
    )


def _overall_test(samples: list[pd.Series[float]]) -> tuple[float, float]:
    """Kruskal and Wallis's H and p, or for two groups the rank sum's p."""
    samples = [sample for sample in samples if sample.count()]
    return (np.nan, rank_sum(*samples).p) if len(samples) == 2 else kruskal_wallis(samples)[1:]


def group_comparison_table(study: Study, outcomes: pd.DataFrame) -> pd.DataFrame:
    """A row for each pair of levels, each of which repeats the test over all the levels."""
    plan, rows = study.plan, []
    for grouping, outcome in product(plan.groups, _outcomes(outcomes, plan)):
        levels = in_order(study.participants[grouping].dropna().unique())
        pairs = list(combinations(levels, 2))
        level_of = study.participants[grouping].reindex(outcome.values.index)
        samples = {level: outcome.values[level_of == level] for level in levels}
        h, p = _overall_test(list(samples.values()))
        without = _overall_test([outcome.unflagged[level_of == level] for level in levels])[1]
        tests = outcome.family * max(len(plan.visits), 1)
        overall = (
            {"n": sum(sample.count() for sample in samples.values()), "kruskal_h": h}
            | {"overall_p": p, "overall_p_bonferroni": float(bonferroni(p, tests))}
            | flag_summary(outcome.flags[level_of.notna()])
            | {"unflagged_p": without, "unflagged_p_bonferroni": float(bonferroni(without, tests))}
        )
        for first, second in pairs:
            test = rank_sum(samples[first], samples[second])
            rows.append(
                {"grouping": grouping, "measure": outcome.name, "visit": outcome.visit}
                | test._asdict()
                | {"group_1": first, "group_2": second}
                | {"median_1": median(samples[first]), "median_2": median(samples[second])}
                | {"tests": tests * len(pairs)}
                | {"p_bonferroni": float(bonferroni(test.p, tests * len(pairs)))}
                | overall
            )
    table = _table(rows, plan)
    return table.assign(rests_on_flags=_disagree(table, "overall_p", "unflagged_p"))


def change_table(plan: Plan, outcomes: pd.DataFrame) -> pd.DataFrame:
    """Signed-rank tests of each later visit less the first, in those who have both."""
    rows, baselines = [], dict[str, _Outcome]()
    for later in _outcomes(outcomes, plan):
        first = baselines.setdefault(later.name, later)
        if later is first:
            continue
        change = (later.values - first.values).dropna()
        both, test = change.index, signed_rank(change)
        rows.append(
            {"measure": later.name, "visit": later.visit, "baseline": first.visit, "n": test.n}
            | {"median_before": median(first.values[both])}
            | {"median_after": median(later.values[both]), "median_change": median(change)}
            | {"z": test.z, "p": test.p, "tests": later.family * (len(plan.visits) - 1)}
            | flag_summary(first.flags[both].fillna(later.flags[both]))
            | {"unflagged_p": signed_rank(later.unflagged - first.unflagged).p}
        )
    table = _table(rows, plan, "p", "unflagged_p")
    return table.assign(rests_on_flags=_disagree(table, "p", "unflagged_p"))
