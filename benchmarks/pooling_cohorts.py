"""Simulated cohorts for the benchmarks of pooling."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

import common  # noqa: F401
from movingdots.data.sitting import Key, Sitting
from movingdots.fitting.fit import fit
from movingdots.fitting.result import Fit
from movingdots.models import MODELS
from movingdots.models.definition import Model
from movingdots.pooling.pool import Pool
from movingdots.pooling.posterior import Posterior
from movingdots.pooling.regression import Regression, sittings_table
from movingdots.simulation.recovery import synthetic_responses

BAYES = MODELS["BAYES"]
Fitted = dict[Key, tuple[Sitting, Fit]]


def fitted(
    truths: Mapping[Key, Mapping[str, float]],
    rng: np.random.Generator,
    trials: int = 200,
    follows: Model = BAYES,
) -> Fitted:
    """Each sitting's simulated responses, with the plain fit of BAYES."""
    sittings = {key: synthetic_responses(follows, t, rng, trials) for key, t in truths.items()}
    return {key: (sitting, fit(BAYES, sitting)) for key, sitting in sittings.items()}


def regression(
    pool: Pool, people: pd.DataFrame, focus: str | None = None, covariates: Sequence[str] = ()
) -> Regression:
    visits = sorted({key[1] for key in pool.keys if key[1:]})
    levels = sorted(people[focus].unique()) if focus == "group" else []
    return Regression(sittings_table(pool.keys, visits), people, focus, levels, covariates)


def effects(
    pool: Pool, people: pd.DataFrame, focus: str, covariates: Sequence[str] = ()
) -> pd.DataFrame:
    return pd.concat(Posterior(pool, regression(pool, people, focus, covariates)).effects())
