"""When expectations begin to show, by cumulative averages over the whole run.

The printed analysis pools the staircases. But the frequent directions come mostly from
the easier one, so its ratios differ from 1 in people who learned nothing. The claim of
learning therefore rests on the same tests made within each staircase.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from movingdots.analysis.measures import chance_share, near_frequent
from movingdots.analysis.visits import at_visit, each_visit
from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.data.trials import low_contrast, no_stimulus, seen
from movingdots.pipeline.plan import Plan
from movingdots.pipeline.study import Study
from movingdots.statistics import SIGNIFICANCE
from movingdots.statistics.corrections import holm
from movingdots.statistics.ranks import Tail, signed_rank
from movingdots.statistics.samples import median

TAILS: dict[str, Tail] = {"rt_ratio": "less", "detection_ratio": "greater", "p_rel": "greater"}


class Temporal(NamedTuple):
    temporal_participants: pd.DataFrame
    temporal: pd.DataFrame
    temporal_within: pd.DataFrame
    onsets: pd.DataFrame
    learning: pd.DataFrame


class _Accumulator:
    """Running means as (person, point). A run that has ended keeps its last value."""

    def __init__(self, trials: pd.DataFrame, step: int) -> None:
        self.people, self.step = pd.Index(trials["participant"].unique()), step
        self.end = int(trials["trial"].max())
        self.points = np.arange(step, self.end + 1, step)

    def totals(self, trials: pd.DataFrame, values: pd.Series | Array) -> tuple[Array, Array]:
        """Sums and counts. There is one more column than points: the whole run."""
        values = np.asarray(values, float)
        known = ~np.isnan(values)
        person = self.people.get_indexer(pd.Index(trials["participant"]))[known]
        point = (trials["trial"].to_numpy()[known] - 1) // self.step
        sums, counts = np.zeros((2, len(self.people), len(self.points) + 1))
        np.add.at(sums, (person, point), values[known])
        np.add.at(counts, (person, point), 1)
        return sums.cumsum(axis=1), counts.cumsum(axis=1)

    def means(self, trials: pd.DataFrame, values: pd.Series | Array) -> Array:
        return _quotient(*self.totals(trials, values))

    def frequent_and_other(self, trials: pd.DataFrame, column: str) -> tuple[Array, Array]:
        frequent, other = trials[trials["frequent"]], trials[~trials["frequent"]]
        return self.means(frequent, frequent[column]), self.means(other, other[column])


def _quotient(top: Array, bottom: Array) -> Array:
    return top / np.where(bottom > 0, bottom, np.nan)


def _comparisons(
    plan: Plan, running: _Accumulator, low: pd.DataFrame
) -> dict[str, tuple[Array, Array]]:
    sources = {"rt": ("rt_ratio", seen(low), "rt"), "detection": ("detection_ratio", low, "seen")}
    return {
        name: running.frequent_and_other(trials, column)
        for need, (name, trials, column) in sources.items()
        if not {need, "both kinds"} & set(plan.lacking)
    }


def _detection_advantage(running: _Accumulator, low: pd.DataFrame) -> Array:
    """Where the count of seen frequent trials lies among its chance values: −½ to ½."""
    frequent = low[low["frequent"]]
    hits, shown = running.totals(frequent, frequent["seen"])
    all_hits, all_shown = running.totals(low, low["seen"])
    chance = stats.hypergeom(all_shown, all_hits, shown)
    mid_p = chance.sf(hits) + chance.pmf(hits) / 2
    return np.where((shown > 0) & (shown < all_shown), 0.5 - mid_p, np.nan)


def _tests(measure: str, ratios: Array, differences: Array, trials: Array) -> pd.DataFrame:
    rows = []
    for point, ratio, difference in zip(trials, ratios.T, differences.T, strict=False):
        test, known = signed_rank(difference, TAILS[measure]), ratio[~np.isnan(ratio)]
        quartiles = np.percentile(known, [25, 75]) if len(known) else [np.nan] * 2
        rows.append((measure, point, test.n, median(known), test.p, *quartiles))
    columns = ["measure", "trials", "n", "median", "p", "lower_quartile", "upper_quartile"]
    return pd.DataFrame(rows, columns=columns)


def _onset(tests: pd.DataFrame) -> float:
    """The first point from which the test stays significant."""
    lasting = (tests["p"] < SIGNIFICANCE)[::-1].cummin()[::-1]
    return float(tests.loc[lasting, "trials"].min())


def _one_visit(plan: Plan, trials: pd.DataFrame, measures: Settings) -> Temporal:
    running, low = _Accumulator(trials, measures["temporal_step"]), low_contrast(trials)
    to_the_end = np.append(running.points, running.end)
    ratios = {name: _quotient(*pair) for name, pair in _comparisons(plan, running, low).items()}
    # Within a staircase one side has few trials. A ratio of the two is then skewed
    # even with no learning, and so is a difference of detection rates.
    within = [
        _tests(
            name,
            _quotient(frequent, other),
            frequent - other if name == "rt_ratio" else _detection_advantage(running, own),
            to_the_end,
        ).assign(condition=condition)
        for condition, own in low.groupby("condition")
        for name, (frequent, other) in _comparisons(plan, running, own).items()
    ]
    final = [tests.tail(1) for tests in within]
    if "hallucinations" not in plan.lacking:
        windows = plan.frequent_directions, measures["window"], plan.period
        blank = seen(no_stimulus(trials))
        near = near_frequent(blank["estimate"].to_numpy(), *windows)
        ratios["p_rel"] = p_rel = running.means(blank, near) / chance_share(*windows)
        final.append(_tests("p_rel", p_rel, p_rel - 1, to_the_end).tail(1).assign(condition="none"))

    pooled = [
        _tests(name, r, r - 1, running.points).assign(condition="pooled")
        for name, r in ratios.items()
    ]
    tests = pd.concat([*pooled, *(each.iloc[:-1] for each in within)], ignore_index=True)
    onsets = [
        (*key, _onset(own)) for key, own in tests.groupby(["measure", "condition"], sort=False)
    ]
    learning = pd.concat(final, ignore_index=True)[["measure", "condition", "n", "median", "p"]]
    people = {
        name: pd.DataFrame(r[:, :-1], running.people, running.points).stack()
        for name, r in ratios.items()
    }
    is_pooled = tests["condition"] == "pooled"
    return Temporal(
        pd.concat(people)
        .dropna()
        .reset_index()
        .set_axis(["measure", "participant", "trials", "value"], axis=1),
        tests[is_pooled].drop(columns="condition"),
        tests[~is_pooled],
        pd.DataFrame(onsets, columns=["measure", "condition", "onset"]).astype({"onset": "Int64"}),
        learning,
    )


def temporal_tables(study: Study, measures: Settings) -> Temporal:
    visits = [
        [at_visit(table, visit) for table in _one_visit(study.plan, trials, measures)]
        for visit, trials in each_visit(study.plan, study.trials)
    ]
    tables = Temporal(*(pd.concat(parts, ignore_index=True) for parts in zip(*visits, strict=True)))
    tables.learning["p_holm"] = holm(tables.learning["p"])
    return tables
