"""Behaviour in each sitting, after the burn-in."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from movingdots.analysis.outcomes import MEASURES
from movingdots.analysis.visits import sitting_index
from movingdots.circular import Array, wrap
from movingdots.config import Settings
from movingdots.data.trials import low_contrast, no_stimulus, seen, settled
from movingdots.fitting.lapse_mixture import LapseMixture, fit_lapse_mixtures
from movingdots.pipeline.study import Study


def sd_bounds(measures: Settings, period: float) -> tuple[float, float]:
    """A bell wider than a quarter of the circle cannot be told from lapses."""
    return measures["min_sd"], period / 4


def bias_and_sd_by_cell(
    offsets: Array, cell: Array, cells: int, measures: Settings, period: float = 360
) -> LapseMixture:
    """The one estimator for responses and for simulated repeats of them.

    `offsets` are errors as (..., trial), NaN where unseen, and `cell` numbers each trial's
    cell from 0. Each field comes back as (..., cell), NaN where there are too few trials.
    """
    shape = (*offsets.shape[:-1], cells)
    count = math.prod(shape)
    known = ~np.isnan(offsets)
    own = (np.arange(0, count, cells).reshape(*shape[:-1], 1) + cell)[known]
    enough = np.bincount(own)[own] >= measures["min_trials"]
    bounds = sd_bounds(measures, period)
    found = fit_lapse_mixtures(
        offsets[known][enough], own[enough], count, sd_bounds=bounds, period=period
    )
    return LapseMixture(*(field.reshape(shape) for field in found))


def near_frequent(
    estimates: Array, frequent: Sequence[float], window: float, period: float = 360
) -> Array:
    distance = np.abs(wrap(estimates[:, None] - np.array(frequent), period))
    return np.round(distance.min(axis=1), 6) <= window


def chance_share(frequent: Sequence[float], window: float, period: float = 360) -> float:
    """The share of the circle that the windows cover, overlaps counted once."""
    places = np.sort(wrap(frequent, period))
    gaps = np.diff(places, append=places[0] + period)
    return float(np.minimum(gaps, 2 * window).sum() / period)


def by_direction_table(study: Study, measures: Settings) -> pd.DataFrame:
    """A row for each sitting and direction or bin, empty where there are too few trials."""
    plan, low = study.plan, settled(low_contrast(study.trials))
    table = pd.DataFrame(plan.sittings, columns=plan.keys).merge(
        pd.Series(plan.directions, name="direction", dtype=float), how="cross"
    )
    cell = pd.MultiIndex.from_frame(table).get_indexer(
        pd.MultiIndex.from_frame(low[[*plan.keys, "bin"]])
    )
    was_seen = low["seen"].to_numpy()
    table["trials"] = np.bincount(cell, minlength=len(table))
    table["seen"] = np.bincount(cell[was_seen], minlength=len(table))
    offsets = low["error"].where(was_seen).to_numpy()
    table["bias"], table["sd"], table["lapse"] = bias_and_sd_by_cell(
        offsets, cell, len(table), measures, plan.period
    )
    table["rt"] = low["rt"].where(was_seen).groupby(cell).mean()
    table["detection"] = np.nan if "detection" in plan.lacking else table["seen"] / table["trials"]
    return table


def measures_table(study: Study, by_direction: pd.DataFrame, measures: Settings) -> pd.DataFrame:
    plan, trials = study.plan, settled(study.trials)
    table = pd.DataFrame(index=sitting_index(plan))
    cells = by_direction.assign(bias=by_direction["bias"].abs()).groupby(plan.keys)
    table["mean_abs_bias"], table["mean_sd"] = cells["bias"].mean(), cells["sd"].mean()
    # Someone who had no trial without a stimulus has no count, which is not a count of 0.
    blank = no_stimulus(trials).set_index(plan.keys)
    table["hallucinations"] = blank["seen"].groupby(plan.keys).sum()
    if "p_rel" in plan.measures:
        windows = plan.frequent_directions, measures["window"], plan.period
        near = blank["seen"] & near_frequent(blank["estimate"].to_numpy(), *windows)
        table["hallucinations_frequent"] = near.groupby(plan.keys).sum()
        share = table["hallucinations_frequent"] / table["hallucinations"]
        table["p_rel"] = share / chance_share(*windows)
    table["mean_rt"] = seen(low_contrast(trials)).groupby(plan.keys)["rt"].mean()
    table = table[plan.measures].reindex(columns=list(MEASURES))
    return table.astype(
        {"hallucinations": "Int64", "hallucinations_frequent": "Int64"}
    ).reset_index()
