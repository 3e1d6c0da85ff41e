"""Priors as BAYES reconstructs them."""

import numpy as np
import pandas as pd

from movingdots.analysis.fits import Fits
from movingdots.circular import Array, von_mises
from movingdots.fitting.result import Fit

DIRECTIONS = np.linspace(-180, 180, 721)
SHOWN = 12


def prior_density(fit: Fit) -> Array:
    """Per degree, at `DIRECTIONS`."""
    mode, sigma = np.radians([[fit.parameters["theta_exp"]], [fit.parameters["sigma_exp"]]])
    angles = np.radians(DIRECTIONS)
    both = von_mises(angles - mode, sigma) + von_mises(angles + mode, sigma)
    return np.radians(both / 2)


def priors_table(fits: Fits) -> pd.DataFrame:
    """The mean prior, and those of people at even ranks of σ_exp, narrowest to widest."""
    fitted = [(name, fit) for (name, _), fit in fits.items() if not fit.skipped]
    fitted.sort(key=lambda pair: pair[1].parameters["sigma_exp"])
    densities = [prior_density(fit) for _, fit in fitted]
    ranks = np.linspace(0, len(fitted) - 1, min(SHOWN, len(fitted))).round().astype(int)
    curves = [("participant", fitted[rank][0], densities[rank]) for rank in ranks]
    curves.append(("mean", "", np.mean(densities, axis=0) if fitted else np.nan * DIRECTIONS))
    return pd.concat(
        pd.DataFrame(
            {"curve": curve, "participant": name, "direction": DIRECTIONS, "density": density}
        )
        for curve, name, density in curves
    )
