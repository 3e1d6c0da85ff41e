"""Compares like with like: each sitting's own trials are answered anew by its fit, and those
answers go through the estimator that the data went through."""

import math

import numpy as np
import pandas as pd

from movingdots.analysis.directions import mean_and_error
from movingdots.analysis.fits import Fits, fitted_sittings
from movingdots.analysis.measures import bias_and_sd_by_cell
from movingdots.analysis.predictions import MEASURES, direction_cells
from movingdots.analysis.visits import at_visit
from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.data.sitting import Sitting
from movingdots.fitting.result import Fit
from movingdots.likelihood.predict import draw_estimates
from movingdots.models.definition import Model
from movingdots.pipeline.study import Study
from movingdots.seeding import stream

_COHORTS = 2000
_ANSWERS_AT_ONCE = 400_000


def _repeats(people: int) -> int:
    """People are independent, so a larger cohort needs fewer repeats of each."""
    return max(4, round(100 / math.sqrt(people)))


def _answers(
    model: Model, fit: Fit, sitting: Sitting, repeats: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The errors on seen trials and the answers of DOTS, as (the data then each repeat, trial)."""
    drawn = draw_estimates(model, fit.parameters, sitting, rng, repeats)
    estimates = np.vstack([np.where(sitting.seen, sitting.estimate, np.nan), drawn])
    # An estimate that came too late would have done so in a repeat too.
    estimates[:, (sitting.detected == 1) & ~sitting.seen] = np.nan
    return estimates - sitting.direction, np.vstack([sitting.detected == 1, ~np.isnan(drawn)])


def _measured(
    model: Model,
    people: list[tuple[Fit, Sitting, Array, np.random.Generator]],
    count: int,
    repeats: int,
    measures: Settings,
) -> Array:
    """As (measure, the data then each repeat, sitting, cell)."""
    errors, dots, places = [], [], []
    for index, (fit, sitting, cells, rng) in enumerate(people):
        used = sitting.fitted(model.detects) & (cells >= 0)
        own_errors, own_dots = _answers(model, fit, sitting, repeats, rng)
        errors.append(own_errors[:, used])
        dots.append(own_dots[:, used])
        places.append(index * count + cells[used])
    place, total, period = np.concatenate(places), len(people) * count, people[0][1].design.period
    values = [*bias_and_sd_by_cell(np.hstack(errors), place, total, measures, period)[:2]]
    if model.detects:
        trials = np.bincount(place, minlength=total)
        said = np.array([np.bincount(place, each, total) for each in np.hstack(dots)])
        values.append(said / np.where(trials, trials, np.nan))
    return np.reshape(values, (len(values), repeats + 1, len(people), count))


def _mean(values: Array, axis: int) -> Array:
    """Of those that are known, and NaN if none is."""
    known = (~np.isnan(values)).sum(axis=axis)
    return np.nansum(values, axis=axis) / np.where(known, known, np.nan)


def _band(repeats: Array, rng: np.random.Generator) -> Array:
    """Where 95% of simulated cohorts' means lie, from values as (repeat, person, cell).

    A cohort takes one repeat of each person. The spread is widened for what a few repeats hide:
    they vary less than fresh ones, and their own mean is uncertain.
    """
    count, people, _ = repeats.shape
    known, values = ~np.isnan(repeats), np.nan_to_num(repeats)
    sums, present = np.zeros((2, _COHORTS, repeats.shape[2]))
    for person in range(people):
        picked = rng.integers(count, size=_COHORTS)
        sums += values[picked, person]
        present += known[picked, person]
    means = pd.DataFrame(sums / np.where(present, present, np.nan))
    ends = means.quantile([0.025, 0.975]) - means.mean()
    return ends.to_numpy() * math.sqrt((count + 1) / (count - 1))


def _tables(
    values: Array, directions: list[float], rng: np.random.Generator
) -> tuple[pd.DataFrame, pd.DataFrame]:
    checks, summaries = {}, {}
    columns = pd.Index(directions, name="direction")
    for measure, (data, *drawn) in zip(MEASURES, values, strict=False):
        # Only the cells that both have are averaged.
        repeats = np.where(np.isnan(data), np.nan, drawn)
        expected = _mean(repeats, axis=0)
        data = np.where(np.isnan(expected), np.nan, data)
        for of, own in [("data", data), ("model", expected)]:
            summaries[measure, of] = mean_and_error(pd.DataFrame(own, columns=columns))
        predicted = _mean(expected, axis=0)
        lower, upper = predicted + _band(repeats, rng)
        checks[measure] = pd.DataFrame(
            {
                "direction": directions,
                "observed": _mean(data, axis=0),
                "predicted": predicted,
                "lower": lower,
                "upper": upper,
                "n": (~np.isnan(data)).sum(axis=0),
            }
        )
    return (
        pd.concat(checks, names=["measure"]).droplevel(-1).reset_index(),
        pd.concat(summaries, names=["measure", "of"]).droplevel(-1).reset_index(),
    )


def predictive_checks(
    study: Study, fits: Fits, model: Model, measures: Settings, seed: int
) -> dict[str, pd.DataFrame]:
    """One model's rows of the tables `predictive_checks` and `prediction_summary`."""
    plan, count = study.plan, len(study.plan.directions)
    fitted = list(fitted_sittings(model, fits, study.sittings))
    cells, parts = direction_cells(study), []
    visits: list[str | None] = [*plan.visits] or [None]
    for visit in visits:
        people = [
            (fit, sitting, cells[key], stream(seed, "check", model.name, *key))
            for key, fit, sitting in fitted
            if visit is None or key[1] == visit
        ]
        repeats = _repeats(len(people) or 1)
        step = max(1, _ANSWERS_AT_ONCE // (repeats * max([1, *(fit.n for fit, *_ in people)])))
        blocks = [
            _measured(model, people[first : first + step], count, repeats, measures)
            for first in range(0, len(people), step)
        ]
        nobody = np.empty((2 + model.detects, repeats + 1, 0, count))
        values = np.concatenate([nobody, *blocks], axis=2)
        tables = _tables(values, plan.directions, stream(seed, "band", model.name))
        for table in tables:
            table.insert(0, "model", model.name)
        parts.append([at_visit(table, visit) for table in tables])
    checks, summary = (pd.concat(each, ignore_index=True) for each in zip(*parts, strict=True))
    return {"predictive_checks": checks, "prediction_summary": summary}
