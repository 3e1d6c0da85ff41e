"""Simulations that help plan a study. They need no data."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.errors import InputError
from movingdots.fitting.fit import fit
from movingdots.models.definition import Model
from movingdots.models.expansion import free_parameters
from movingdots.models.parameters import Parameter
from movingdots.seeding import stream
from movingdots.simulation.design import PAPER
from movingdots.simulation.recovery import draw_truth, synthetic_responses
from movingdots.simulation.truth import linked_trait, second_visit, shifted
from movingdots.statistics import SIGNIFICANCE
from movingdots.statistics.ranks import rank_sum, signed_rank
from movingdots.statistics.robust import robust_line

Rows = list[dict[str, Any]]
TABLES = ("power", "power_group", "power_change")
"""For a trait, a group difference and a change."""


def _parameters(model: Model, name: str) -> Mapping[str, Parameter]:
    if name not in (parameters := free_parameters(model, PAPER)):
        raise InputError(
            f"The config's 'planning.parameter' is {name!r}, which {model.name} does not have. "
            f"Choose one of {', '.join(parameters)}."
        )
    return parameters


def _trait_p(trait: Array, estimates: Array) -> float:
    return float(robust_line(trait, estimates).p[1]) if np.ptp(estimates) else 1


def plan_batch(model: Model, trials: int, batch: int, planning: Settings, seed: int) -> Rows:
    """Fits one pool of sittings, then draws cohorts from it.

    Sittings 2i and 2i + 1 are one person's two visits. Each is done again, with the same noise,
    after the parameter is shifted. So the pool holds the planned difference and no chance one,
    which a cohort that is larger than the pool would take for an effect.
    """
    name = planning["parameter"]
    parameters, truths, fits = _parameters(model, name), list[dict[str, float]](), []
    for sitting in range(2 * math.ceil(planning["people_per_batch"] / 2)):
        # The same people do every number of trials, which sharpens the comparison.
        rng = stream(seed, "planning", batch, sitting)
        truths.append(
            model.canonical(second_visit(parameters, truths[-1], planning["reliability"], rng))
            if sitting % 2
            else draw_truth(model, rng)
        )
        moved = {name: shifted(parameters[name], truths[-1][name], planning["difference"])}
        for values in (truths[-1], truths[-1] | moved):
            noise = stream(seed, "planning noise", batch, sitting)
            fits.append(found := fit(model, synthetic_responses(model, values, noise, trials)))
            if found.skipped:
                raise InputError(f"The config's 'planning.trials' are too few: {found.skipped}.")
    truth, estimated = pd.DataFrame(truths), pd.DataFrame(each.parameters for each in fits[::2])
    errors = ((estimated - truth) ** 2).mean()
    rows: Rows = [
        {"trials": trials, "parameter": p, "squared_error": errors[p]} for p in parameters
    ]

    actual, rng = truth[name].to_numpy(), stream(seed, "cohorts", trials, batch)
    before, after = np.reshape([each.parameters[name] for each in fits], (-1, 2)).T
    tests: list[Callable[[Array], float]] = [
        lambda who: _trait_p(
            linked_trait(parameters[name], actual[who], planning["correlation"], rng), before[who]
        ),
        lambda who: rank_sum(before[who[::2]], after[who[1::2]]).p,
        lambda who: signed_rank(after[who ^ 1] - before[who]).p,
    ]
    for size in planning["participants"]:
        cohorts = rng.integers(len(truth), size=(planning["cohorts_per_batch"], size))
        for table, test in zip(TABLES, tests, strict=True):
            hits = [test(cohort) * len(parameters) < SIGNIFICANCE for cohort in cohorts]
            rows.append({"trials": trials, "participants": size, table: np.mean(hits)})
    return rows


def planning_tables(batches: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Batches are independent, so their scatter gives the whole Monte Carlo error."""
    cells = batches.groupby(["trials", "participants"])
    tables = {
        name: cells[name].agg(power="mean", error="sem").reset_index().astype({"participants": int})
        for name in TABLES
    }
    squared = batches.groupby(["parameter", "trials"], sort=False)["squared_error"]
    rmse = squared.mean() ** 0.5
    errors = pd.DataFrame({"rmse": rmse, "error": squared.sem() / (2 * rmse)})
    return tables | {"estimation_error": errors.reset_index()}
