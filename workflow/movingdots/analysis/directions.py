"""Behaviour by direction, averaged over people, and the tests on it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from movingdots.analysis.outcomes import BY_DIRECTION
from movingdots.circular import wrap
from movingdots.data.trials import no_stimulus, settled
from movingdots.pipeline.study import Study
from movingdots.statistics.ranks import signed_rank
from movingdots.statistics.samples import median
from movingdots.statistics.within_subject import within_subject_error

_BIN_WIDTH = 16


def _splits(study: Study) -> Iterator[tuple[str, str, pd.Index]]:
    """Everyone, the two sides of the main trait's median, and each group."""
    people, trait = study.participants, study.plan.main_trait
    yield "all", "all", people.index
    if trait:
        middle = people[trait].median()
        yield trait, f"{trait} ≤ {middle:g}", people.index[people[trait] <= middle]
        yield trait, f"{trait} > {middle:g}", people.index[people[trait] > middle]
    for grouping in study.plan.groups:
        for level, members in people.groupby(grouping):
            yield grouping, str(level), members.index


def mean_and_error(wide: pd.DataFrame) -> pd.DataFrame:
    """For each column, from a row for each person."""
    summary = {"n": wide.count(), "mean": wide.mean(), "error": within_subject_error(wide)}
    return pd.DataFrame(summary).reset_index()


def wide(cells: pd.DataFrame, measure: str) -> pd.DataFrame:
    return cells.set_index(["participant", "direction"])[measure].unstack()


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
    return _summaries(study, "measure", {name: wide(by_direction, name) for name in measures})


def no_stimulus_table(study: Study) -> pd.DataFrame:
    """The share of each person's estimates in each bin, per 16°, by their answer."""
    blank = settled(no_stimulus(study.trials))
    blank = blank[blank["answered"]]
    # 16° does not divide the circle, so the bin at 180° is narrower.
    centres = np.append(np.arange(-160, 161, _BIN_WIDTH), 180)
    centre = (blank["estimate"] / _BIN_WIDTH).round() * _BIN_WIDTH + 0.0
    centre = centre.where(centre.abs() <= 160, 180).rename("direction")
    widths = np.where(centres == 180, 360 - _BIN_WIDTH * (len(centres) - 1), _BIN_WIDTH)
    tables = {}
    for answer, chosen in [("seen", blank["seen"]), ("unseen", ~blank["seen"])]:
        counts = pd.crosstab(blank["participant"][chosen], centre[chosen])
        counts = counts.reindex(columns=pd.Index(centres, name="direction"), fill_value=0)
        tables[answer] = counts.div(counts.sum(axis=1), axis=0).mul(_BIN_WIDTH / widths)
    return _summaries(study, "answer", tables)


def direction_tests_table(
    study: Study, by_direction: pd.DataFrame, measures: pd.DataFrame
) -> pd.DataFrame:
    """Two-tailed signed-rank tests of the frequent directions against the others, or chance."""
    frequent = np.array(study.plan.frequent_directions)
    pairs: dict[str, tuple[pd.Series, pd.Series | float]] = {}
    for name in ("sd", "rt", "detection"):
        cells = wide(by_direction, name)
        own = cells.columns.isin(frequent)
        pairs[name] = cells.loc[:, own].mean(axis=1), cells.loc[:, ~own].mean(axis=1)
    pairs["p_rel"] = measures["p_rel"].astype(float), 1.0
    # Bias counts as positive towards the nearest frequent direction, if one is nearest.
    bias = wide(by_direction, "bias")
    offsets = wrap(frequent - bias.columns.to_numpy(float)[:, None], 360)
    nearest = np.isclose(np.abs(offsets), np.abs(offsets).min(axis=1, keepdims=True))
    towards = np.sign((np.sign(offsets) * nearest).sum(axis=1))
    pairs["attraction"] = (bias * towards).loc[:, towards != 0].mean(axis=1), 0.0

    rows = []
    for name, (value, against) in pairs.items():
        both = pd.DataFrame({"value": value, "against": against}).dropna()
        difference = both["value"] - both["against"]
        if len(both):
            test = signed_rank(difference)
            rows.append(
                (
                    name,
                    test.n,
                    both["value"].mean(),
                    both["against"].mean(),
                    median(both["value"]),
                    median(difference),
                    test.z,
                    test.p,
                )
            )
    columns = ["measure", "n", "mean", "against", "median", "median_difference", "z", "p"]
    return pd.DataFrame(rows, columns=columns)
