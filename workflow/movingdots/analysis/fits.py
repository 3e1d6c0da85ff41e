"""The table of every fit."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from movingdots.data.sitting import Key, Sitting
from movingdots.fitting.result import Fit
from movingdots.models.definition import Model

Fits = Mapping[tuple[str, ...], Fit]
"""By sitting, then model."""


def fitted_sittings(
    model: Model, fits: Fits, sittings: Mapping[Key, Sitting]
) -> Iterator[tuple[Key, Fit, Sitting]]:
    """Those that had enough trials for this model."""
    for key, fit in fits.items():
        if fit.model == model.name and not fit.skipped:
            yield key[:-1], fit, sittings[key[:-1]]


def fits_table(fits: Fits, keys: Sequence[str] = ("participant",)) -> pd.DataFrame:
    """`sigma_m` is there once, whether it was measured or fitted."""
    return pd.concat(
        [
            pd.DataFrame(list(fits), columns=[*keys, "model"]),
            pd.DataFrame(
                [(fit.n, fit.k, fit.loglik, fit.bic, fit.sigma_m) for fit in fits.values()],
                columns=["n", "k", "loglik", "bic", "sigma_m"],
            ),
            pd.DataFrame([fit.parameters for fit in fits.values()]).drop(
                columns="sigma_m", errors="ignore"
            ),
            pd.DataFrame(
                {
                    "converged": fit.converged,
                    "on_bound": " ".join(fit.on_bound),
                    "skipped": fit.skipped,
                    "flags": "; ".join(f"{name}: {why}" for name, why in fit.flags.items()),
                    "aic": 2 * fit.k - 2 * fit.loglik,
                }
                for fit in fits.values()
            ),
        ],
        axis=1,
    )


def parameter_summary_table(fits: Fits, keys: Sequence[str]) -> pd.DataFrame:
    """Each free parameter over people, visit by visit, with how many fits have each flag."""
    groups, flags = ["model", *keys[1:], "parameter"], ["on_bound", "collapsed", "uninformed"]
    values = pd.DataFrame(
        [
            (fit.model, *key[1:-1], name, value, *(name in getattr(fit, flag) for flag in flags))
            for key, fit in fits.items()
            for name, value in fit.parameters.items()
            if name not in fit.fixed
        ],
        columns=[*groups, "value", *flags],
    ).astype({"value": float})
    grouped = values.groupby(groups, sort=False)
    shares = {"median": 0.5, "lower_quartile": 0.25, "upper_quartile": 0.75}
    quantiles = {name: grouped["value"].quantile(share) for name, share in shares.items()}
    summary = pd.DataFrame({"n": grouped["value"].count(), **quantiles})
    return summary.join(grouped[flags].sum()).reset_index()
