"""The tables of the hierarchical model."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from movingdots.data.sitting import Key
from movingdots.fitting.result import Fit
from movingdots.pipeline.plan import Plan
from movingdots.pooling.evidence import plain_values
from movingdots.pooling.pool import Pool
from movingdots.pooling.posterior import Posterior
from movingdots.pooling.regression import Regression, sittings_table
from movingdots.pooling.scale import LatentScale
from movingdots.pooling.surrogate import Normal
from movingdots.statistics.reliability import icc_3_1

_COLUMNS = {
    "pooled": "participant visit parameter estimate lower upper effective_draws converged plain "
    "informed pareto_k approximation_error",
    "trait_effects": "trait parameter slope lower upper per n effective_draws converged level "
    "focus group visit informed verdict p_other_sign rhat adjusted_for left_out note",
    "pooled_means": "grouping level visit parameter estimate lower upper n informed converged",
    "reliability": "parameter method icc lower upper n informed converged",
}


class Findings(NamedTuple):
    """Of one regression. Only the one with no trait or grouping has the last three."""

    scale: LatentScale
    effects: list[pd.DataFrame]
    means: list[pd.DataFrame]
    individuals: pd.DataFrame | None = None
    reliability: pd.DataFrame | None = None
    spread: Normal | None = None


def findings(pool: Pool, plan: Plan, people: pd.DataFrame, focus: str | None) -> Findings:
    """The effects of one trait or grouping, or with none the people and their visits."""
    levels = plan.levels[focus] if focus in plan.groups else []
    sittings = sittings_table(pool.keys, plan.visits)
    posterior = Posterior(pool, Regression(sittings, people, focus, levels, plan.covariates))
    found = Findings(
        pool.scale, posterior.effects(), [] if focus in plan.traits else posterior.means()
    )
    if focus:
        return found
    return found._replace(
        individuals=posterior.individuals(),
        reliability=posterior.reliability(),
        spread=posterior.spread(),
    )


def _plain_reliability(pooled: pd.DataFrame) -> pd.DataFrame:
    rows = [
        {"parameter": name}
        | icc_3_1(own.pivot(index="participant", columns="visit", values="plain"))._asdict()
        for name, own in pooled.groupby("parameter", sort=False)
    ]
    table = pd.DataFrame(rows)
    return table.assign(method="plain", informed=table["icc"].notna(), converged=True)


def pooled_tables(
    plan: Plan, found: Sequence[Findings], fits: Mapping[Key, Fit]
) -> dict[str, pd.DataFrame]:
    """`found` begins with the regression that has no focus."""
    scale, _, _, individuals, icc, _ = found[0]
    assert individuals is not None and icc is not None
    keys = individuals[plan.keys].drop_duplicates().itertuples(index=False, name=None)
    pooled = individuals.assign(plain=np.ravel([scale.vector(plain_values(fits[k])) for k in keys]))
    parts = {
        "pooled": [pooled],
        "trait_effects": [
            table.rename(columns={"estimate": "slope"}) for each in found for table in each.effects
        ],
        "pooled_means": [table for each in found for table in each.means],
        "reliability": [
            _plain_reliability(pooled),
            icc.rename(columns={"estimate": "icc"}).assign(method="pooled"),
        ],
    }
    return {
        name: pd.concat(tables or [pd.DataFrame()]).reindex(
            columns=[c for c in _COLUMNS[name].split() if plan.visits or c != "visit"]
        )
        for name, tables in parts.items()
    }
