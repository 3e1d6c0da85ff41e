"""The bias, SD and detection that a fit would show over endless trials."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from movingdots.analysis.fits import Fits
from movingdots.analysis.measures import sd_bounds
from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.data.sitting import Key, Sitting
from movingdots.fitting.lapse_mixture import fit_lapse_mixtures
from movingdots.fitting.result import Fit
from movingdots.likelihood.predict import mean_densities
from movingdots.models.definition import Model
from movingdots.pipeline.study import Study

MEASURES = ["bias", "sd", "detection"]
_GRIDS = np.array([72, 120, 180, 360, 720])
_SITTINGS_AT_ONCE = 200


def direction_cells(study: Study) -> dict[Key, Array]:
    """For each sitting, each scored trial's place among the directions or bins; else −1."""
    trials = study.trials
    cells = pd.Index(study.plan.directions).get_indexer(pd.Index(trials["bin"]))
    each = np.split(cells, np.flatnonzero(trials["trial"] == 1)[1:])
    return {
        key: np.where(sitting.scored, own, -1)
        for (key, sitting), own in zip(study.sittings.items(), each, strict=True)
    }


def _error_densities(
    model: Model, fit: Fit, sitting: Sitting, cells: Array
) -> tuple[Array, Array, Array]:
    """A grid of errors, their density in each cell, and p(seen) there."""
    # No detail is finer than the motor noise, so two points to its σ are enough.
    needed = 2 * sitting.design.period / np.nan_to_num(fit.sigma_m, nan=1)
    points = int(_GRIDS.take(_GRIDS.searchsorted(needed), mode="clip"))
    return mean_densities(model, fit.parameters, sitting, cells, points, errors=True)


def predicted_behaviour(
    model: Model, people: list[tuple[Fit, Sitting, Array]], count: int, measures: Settings
) -> Array:
    """`MEASURES` as (measure, sitting, cell), for sittings whose trials lie in `count` cells."""
    period, detection = people[0][1].design.period, np.full((len(people), count), np.nan)
    errors, weights, places = [np.empty(0)], [np.empty(0)], [np.empty(0, int)]
    for index, (fit, sitting, cells) in enumerate(people):
        if fit.skipped or cells.max() < 0:
            continue
        angles, density, p_seen = _error_densities(model, fit, sitting, cells)
        if model.detects:
            shown = np.unique(cells[cells >= 0])
            detection[index, shown] = p_seen[shown]
        # A direction that is never seen has no estimates to describe.
        seen = np.flatnonzero(p_seen > 1e-6)
        errors.append(np.tile(angles, len(seen)))
        weights.append(density[seen].ravel())
        places.append(np.repeat(index * count + seen, len(angles)))
    bias, sd, _ = fit_lapse_mixtures(
        np.concatenate(errors),
        np.concatenate(places),
        detection.size,
        np.concatenate(weights),
        sd_bounds(measures, period),
        period=period,
    )
    return np.array([bias.reshape(detection.shape), sd.reshape(detection.shape), detection])


def predictions_table(
    study: Study, fits: Fits, models: Iterable[Model], measures: Settings
) -> pd.DataFrame:
    plan, cells, parts = study.plan, direction_cells(study), []
    keys = list(cells)
    for model in models:
        for first in range(0, len(keys), _SITTINGS_AT_ONCE):
            some = keys[first : first + _SITTINGS_AT_ONCE]
            people = [(fits[*key, model.name], study.sittings[key], cells[key]) for key in some]
            values = predicted_behaviour(model, people, len(plan.directions), measures)
            part = pd.DataFrame(some, columns=plan.keys).assign(model=model.name)
            part = part.merge(pd.Series(plan.directions, name="direction"), how="cross")
            part[MEASURES] = values.reshape(len(MEASURES), -1).T
            parts.append(part)
    return pd.concat(parts, ignore_index=True)
