"""Compares models by BIC, only ever among those fitted to the same trials."""

import numpy as np
import pandas as pd

from movingdots.models import MODELS
from movingdots.statistics.model_selection import select_models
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
]


def delta_bic_table(fits: pd.DataFrame) -> pd.DataFrame:
    """Each BIC minus that of the first model for the same trials: BAYES, or BAYES_full."""
    parts = []
    for _, own in fits.groupby(fits["model"].map(lambda name: MODELS[name].detects)):
        if own["model"].nunique() > 1:
            reference = own["model"].iloc[0]
            base = own[own["model"] == reference].set_index("participant")["bic"]
            delta = own["bic"] - own["participant"].map(base)
            parts.append(own[["participant", "model"]].assign(reference=reference, delta_bic=delta))
    return pd.concat(parts)


def _selection(wide: pd.DataFrame) -> pd.DataFrame:
    """Over the people who have a fit of every model that anyone has."""
    complete = wide.dropna(axis=1, how="all").dropna()
    if complete.empty:
        return pd.DataFrame()
    # Models that tie for someone share that person.
    best = complete.sub(complete.min(axis=1), axis=0) < 1e-6
    selection = select_models(-complete.to_numpy() / 2)
    return pd.DataFrame(
        {
            "best_for": best.div(best.sum(axis=1), axis=0).sum(),
            "protected_exceedance": selection.protected_exceedance,
            "n_all": len(complete),
            "exceedance": selection.exceedance,
            "expected_share": selection.counts / selection.counts.sum(),
        }
    )


def model_comparison_table(delta_bic: pd.DataFrame) -> pd.DataFrame:
    parts = []
    for reference, own in delta_bic.groupby("reference", sort=False):
        wide = own.pivot_table("delta_bic", "participant", "model", dropna=False).reindex(
            columns=own["model"].unique()
        )
        tests = {
            model: (median(delta), reference, *signed_rank(delta)) for model, delta in wide.items()
        }
        table = pd.DataFrame.from_dict(
            tests, "index", columns=["median_delta_bic", "reference", *SignedRank._fields]
        )
        table.loc[str(reference), ["z", "p"]] = np.nan
        parts.append(table.join(_selection(wide)))
    return pd.concat(parts).reset_index(names="model").reindex(columns=_COLUMNS)
