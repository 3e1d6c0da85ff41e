"""Simulations that help plan a study. They need no data."""

from typing import Any

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.fitting.fit import fit
from movingdots.models.bayes import BAYES
from movingdots.seeding import stream
from movingdots.simulation.recovery import draw_truth, synthetic_responses
from movingdots.simulation.truth import linked_trait
from movingdots.statistics import SIGNIFICANCE
from movingdots.statistics.robust import robust_line

Rows = list[dict[str, Any]]


def _detects(trait: Array, estimates: Array) -> bool:
    """The article's test: robust regression, corrected for the four parameters."""
    return bool(
        np.ptp(estimates)
        and robust_line(trait, estimates).p[1] * len(BAYES.parameters) < SIGNIFICANCE
    )


def plan_batch(trials: int, batch: int, planning: Settings, seed: int) -> Rows:
    """Fits one pool of people, then draws cohorts from it, each with fresh trait scores."""
    truths, estimates = [], []
    for person in range(planning["people_per_batch"]):
        # The same people do every number of trials, which sharpens the comparison.
        rng = stream(seed, "planning", batch, person)
        truths.append(draw_truth(BAYES, rng))
        estimates.append(fit(BAYES, synthetic_responses(BAYES, truths[-1], rng, trials)).parameters)
    truth, estimated = pd.DataFrame(truths), pd.DataFrame(estimates)
    rows: Rows = [
        {
            "trials": trials,
            "parameter": name,
            "squared_error": ((estimated[name] - truth[name]) ** 2).mean(),
        }
        for name in estimated
    ]
    name, rng = planning["parameter"], stream(seed, "cohorts", trials, batch)
    for size in planning["participants"]:
        cohorts = rng.integers(len(truth), size=(planning["cohorts_per_batch"], size))
        traits = linked_trait(name, truth[name].to_numpy()[cohorts], planning["correlation"], rng)
        power = np.mean(list(map(_detects, traits, estimated[name].to_numpy()[cohorts])))
        rows.append({"trials": trials, "participants": size, "power": power})
    return rows


def planning_tables(batches: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Batches are independent, so their scatter gives the whole Monte Carlo error."""
    power = (
        batches.groupby(["trials", "participants"])["power"]
        .agg(power="mean", error="sem")
        .reset_index()
    )
    squared = batches.groupby(["parameter", "trials"], sort=False)["squared_error"]
    rmse = squared.mean() ** 0.5
    errors = pd.DataFrame({"rmse": rmse, "error": squared.sem() / (2 * rmse)})
    return power.astype({"participants": int}), errors.reset_index()
