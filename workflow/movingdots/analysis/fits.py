"""Tables that gather the fits."""

from collections.abc import Mapping

import pandas as pd

from movingdots.fitting.result import Fit

Fits = Mapping[tuple[str, str], Fit]
"""By participant and model."""


def fits_table(fits: Fits) -> pd.DataFrame:
    keys = pd.DataFrame(list(fits), columns=["participant", "model"])
    records = pd.DataFrame([vars(fit) for fit in fits.values()])
    parameters = pd.DataFrame([fit.parameters for fit in fits.values()], index=keys.index)
    records["on_bound"] = records["on_bound"].map(" ".join)
    leading, trailing = ["n", "k", "loglik", "bic", "sigma_m"], ["converged", "on_bound", "skipped"]
    return pd.concat([keys, records[leading], parameters, records[trailing]], axis=1)
