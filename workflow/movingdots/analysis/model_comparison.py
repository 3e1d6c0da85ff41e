"""Compares models, only ever among those that are fitted to the same trials.

A person's visits are summed before any test, so that nobody counts twice.
"""

import numpy as np
import pandas as pd

from movingdots.pipeline.plan import Plan
from movingdots.statistics.model_selection import best_shares, select_models
from movingdots.statistics.ranks import SignedRank, signed_rank
from movingdots.statistics.samples import median

_COLUMNS = [
    "model",
    "median_delta_bic",
    "p",
    "best_for",
    "protected_exceedance",
    "reference",
    "n",
    "z",
    "n_all",
    "exceedance",
    "expected_share",
    "sum_delta_bic",
    "sum_delta_bic_se",
]


def differences_table(scores: pd.DataFrame, column: str, name: str, plan: Plan) -> pd.DataFrame:
    """Each sitting's value in `column`, minus its reference model's."""
    keys, parts = plan.keys, []
    for reference, names in plan.families.items():
        if len(names) > 1:
            own = scores.loc[scores["model"].isin(names), [*keys, "model", column]]
            base = own[own["model"] == reference].drop(columns="model")
            own = own.merge(base, on=keys, suffixes=("", "_base"))
            delta = own[column] - own[f"{column}_base"]
            parts.append(own[[*keys, "model"]].assign(reference=reference, **{name: delta}))
    return pd.concat(parts, ignore_index=True)


def by_person(differences: pd.DataFrame, name: str, complete: bool = False) -> pd.DataFrame:
    """A row for each person and a column for each model of one family.

    If `complete`, only over the sittings that have a fit of every model that any has.
    """
    keys = [key for key in ("participant", "visit") if key in differences]
    wide = differences.set_index([*keys, "model"])[name].unstack()[differences["model"].unique()]
    if complete:
        wide = wide.dropna(axis=1, how="all").dropna()
    return wide.groupby("participant").sum(min_count=1)


def total_and_error(differences: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Each column's sum over people, and the standard error of that sum."""
    return differences.sum(min_count=1), differences.std() * np.sqrt(differences.count())


def _by_bic(own: pd.DataFrame, reference: str) -> pd.DataFrame:
    people, complete = (by_person(own, "delta_bic", each) for each in (False, True))
    tests = {model: (median(delta), *signed_rank(delta)) for model, delta in people.items()}
    table = pd.DataFrame.from_dict(
        tests, "index", columns=["median_delta_bic", *SignedRank._fields]
    )
    table.loc[reference, ["z", "p"]] = np.nan
    table["sum_delta_bic"], table["sum_delta_bic_se"] = total_and_error(people)
    if complete.empty:
        return table
    selection = select_models(-complete.to_numpy() / 2)
    return table.join(
        pd.DataFrame(
            {
                "best_for": best_shares(complete).sum(),
                "protected_exceedance": selection.protected_exceedance,
                "n_all": len(complete),
                "exceedance": selection.exceedance,
                "expected_share": selection.counts / selection.counts.sum(),
            }
        )
    )


def _by_held_out(own: pd.DataFrame) -> pd.DataFrame:
    total, error = total_and_error(by_person(own, "delta_heldout"))
    best_for = best_shares(-by_person(own, "delta_heldout", complete=True)).sum()
    return pd.DataFrame(
        {"heldout_difference": total, "heldout_se": error, "heldout_best_for": best_for}
    )


def model_comparison_table(
    delta_bic: pd.DataFrame, delta_heldout: pd.DataFrame | None = None
) -> pd.DataFrame:
    parts = []
    for reference, own in delta_bic.groupby("reference", sort=False):
        table = _by_bic(own, str(reference)).assign(reference=reference)
        table = table.rename_axis("model").reset_index().reindex(columns=_COLUMNS)
        if delta_heldout is not None:
            held_out = _by_held_out(delta_heldout[delta_heldout["reference"] == reference])
            table = table.join(held_out, on="model")
        parts.append(table)
    return pd.concat(parts, ignore_index=True)
