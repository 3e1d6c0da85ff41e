"""Behaviour by direction, averaged over people, and the tests on it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from movingdots.analysis.outcomes import BY_DIRECTION
from movingdots.analysis.visits import per_visit
from movingdots.circular import Array, wrap
from movingdots.data.levels import in_order
from movingdots.data.trials import no_stimulus, settled
from movingdots.pipeline.plan import Plan
from movingdots.pipeline.study import Study
from movingdots.statistics.ranks import signed_rank
from movingdots.statistics.samples import median
from movingdots.statistics.within_subject import within_subject_error

_BIN_WIDTH = 16  # degrees, for a period of 360


def _splits(study: Study) -> Iterator[tuple[str, str, pd.Index]]:
    """Everyone, the two sides of the main trait's median, and each group."""
    people, trait = study.participants, study.plan.main_trait
    yield "all", "all", people.index
    if trait:
        middle = people[trait].median()
        yield trait, f"{trait} ≤ {middle:g}", people.index[people[trait] <= middle]
        yield trait, f"{trait} > {middle:g}", people.index[people[trait] > middle]
    for grouping in study.plan.groups:
        for level in in_order(people[grouping].dropna().unique()):
            yield grouping, level, people.index[people[grouping] == level]


def mean_and_error(wide: pd.DataFrame) -> pd.DataFrame:
    """For each column, from a row for each person. `error` is within subjects."""
    errors = {"error": within_subject_error(wide), "between_error": wide.sem()}
    return pd.DataFrame({"n": wide.count(), "mean": wide.mean(), **errors}).reset_index()


def wide(cells: pd.DataFrame, measure: str) -> pd.DataFrame:
    """A row for each person and a column for each direction. Visits are averaged."""
    return cells.groupby(["participant", "direction"])[measure].mean().unstack()


def _summaries(study: Study, key: str, tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    parts = {
        (split, level, name): mean_and_error(table[table.index.isin(members)])
        for split, level, members in _splits(study)
        for name, table in tables.items()
    }
    return pd.concat(parts, names=["split", "level", key]).droplevel(-1).reset_index()


def direction_summary_table(study: Study, by_direction: pd.DataFrame) -> pd.DataFrame:
    measures = [
        name for name, m in BY_DIRECTION.items() if not set(m.needs) & set(study.plan.lacking)
    ]
    return per_visit(
        study.plan,
        by_direction,
        lambda cells: _summaries(study, "measure", {name: wide(cells, name) for name in measures}),
    )


def _shares_by_answer(trials: pd.DataFrame, period: float) -> dict[str, pd.DataFrame]:
    blank, scale = settled(no_stimulus(trials)), 360 / period
    blank = blank[blank["answered"]]
    # 16° does not divide the circle, so the bin at 180° is wider.
    centres = np.append(np.arange(-160, 161, _BIN_WIDTH), 180)
    centre = (blank["estimate"] * scale / _BIN_WIDTH).round() * _BIN_WIDTH + 0.0
    centre = centre.where(centre.abs() <= 160, 180) / scale
    widths = np.where(centres == 180, 360 - _BIN_WIDTH * (len(centres) - 1), _BIN_WIDTH)
    tables = {}
    for answer, chosen in [("seen", blank["seen"]), ("unseen", ~blank["seen"])]:
        counts = pd.crosstab(blank["participant"][chosen], centre[chosen])
        counts = counts.reindex(columns=pd.Index(centres / scale, name="direction"), fill_value=0)
        tables[answer] = counts.div(counts.sum(axis=1), axis=0).mul(_BIN_WIDTH / widths)
    return tables


def no_stimulus_table(study: Study) -> pd.DataFrame:
    """The share of each person's estimates per 16° (8° for orientations), by their answer."""
    return per_visit(
        study.plan,
        study.trials,
        lambda trials: _summaries(study, "answer", _shares_by_answer(trials, study.plan.period)),
    )


def _relation_to_frequent(directions: Array, plan: Plan) -> tuple[Array, Array]:
    """Whether each direction or bin is a frequent one, and the side that the nearest is on.

    The side is 0 where neither way is shorter: between two, or opposite the only one.
    """
    offsets = wrap(np.array(plan.frequent_directions) - directions[:, None], plan.period)
    distance = np.abs(offsets)
    reach = plan.period / len(plan.directions) / 2 if plan.continuous else 0
    frequent = distance.min(axis=1) <= reach + 1e-6
    nearest = np.isclose(distance, distance.min(axis=1, keepdims=True))
    side = np.sign(offsets) * nearest * ~np.isclose(distance, plan.period / 2)
    return frequent, np.sign(side.sum(axis=1)) * ~frequent


def _direction_tests(cells: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    bias = wide(cells, "bias")
    frequent, towards = _relation_to_frequent(bias.columns.to_numpy(float), plan)
    pairs: dict[str, tuple[pd.Series, pd.Series | float]] = {}
    for name in ("sd", "rt", "detection"):
        own = wide(cells, name)
        pairs[name] = own.loc[:, frequent].mean(axis=1), own.loc[:, ~frequent].mean(axis=1)
    pairs["p_rel"] = cells.groupby("participant")["p_rel"].first().astype(float), 1.0
    pairs["attraction"] = (bias * towards).loc[:, towards != 0].mean(axis=1), 0.0

    rows = []
    for name, (value, against) in pairs.items():
        both = pd.DataFrame({"value": value, "against": against}).dropna()
        difference = both["value"] - both["against"]
        if len(both):
            test, medians = signed_rank(difference), [median(both["value"]), median(difference)]
            rows.append((name, test.n, *both.mean(), *medians, test.z, test.p))
    columns = ["measure", "n", "mean", "against", "median", "median_difference", "z", "p"]
    return pd.DataFrame(rows, columns=columns)


def direction_tests_table(
    plan: Plan, by_direction: pd.DataFrame, measures: pd.DataFrame
) -> pd.DataFrame:
    """Two-tailed signed-rank tests of the frequent directions against the others, or chance."""
    cells = by_direction.merge(measures[[*plan.keys, "p_rel"]], on=plan.keys)
    return per_visit(plan, cells, lambda own: _direction_tests(own, plan))
