"""Analyses are made visit by visit, so that none counts a person twice."""

from collections.abc import Callable, Iterator

import pandas as pd

from movingdots.pipeline.plan import Plan


def each_visit(plan: Plan, table: pd.DataFrame) -> Iterator[tuple[str | None, pd.DataFrame]]:
    """In order, each visit that has rows. Without visits there is one, None."""
    if not plan.visits:
        yield None, table
    for visit in plan.visits:
        if len(own := table[table["visit"] == visit]):
            yield visit, own


def at_visit(table: pd.DataFrame, visit: str | None) -> pd.DataFrame:
    """With a column `visit`: after `participant`, or else first."""
    if visit is not None:
        table = table.copy()
        place = list(table).index("participant") + 1 if "participant" in table else 0
        table.insert(place, "visit", visit)
    return table


def per_visit(
    plan: Plan, table: pd.DataFrame, analyse: Callable[[pd.DataFrame], pd.DataFrame]
) -> pd.DataFrame:
    parts = [at_visit(analyse(own), visit) for visit, own in each_visit(plan, table)]
    return pd.concat(parts, ignore_index=True)


def sitting_index(plan: Plan) -> pd.Index:
    """As `groupby(plan.keys)` would index the included sittings."""
    return pd.DataFrame(plan.sittings, columns=plan.keys).set_index(plan.keys).index
