"""How well true parameters come back."""

import numpy as np
import pandas as pd


def recovery_table(recovery_fits: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for key, own in recovery_fits.groupby(["model", "parameter"], sort=False):
        actual, recovered = own["actual"], own["recovered"].astype(float)
        error = recovered - actual
        r = actual.corr(recovered) if recovered.nunique() > 1 else np.nan
        rows.append((*key, r, np.sqrt((error**2).mean()), error.mean(), error.count()))
    return pd.DataFrame(rows, columns=["model", "parameter", "r", "rmse", "bias", "n"])
