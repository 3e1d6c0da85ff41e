"""Each person's behaviour, after the burn-in."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from movingdots.analysis.outcomes import MEASURES
from movingdots.circular import Array, wrap
from movingdots.config import Settings
from movingdots.data.trials import errors, low_contrast, no_stimulus, seen, settled
from movingdots.fitting.lapse_mixture import LapseMixture, fit_lapse_mixture, fit_lapse_mixtures
from movingdots.pipeline.study import Study


def _sd_bounds(measures: Settings, period: float) -> tuple[float, float]:
    """A bell wider than a quarter of the circle cannot be told from lapses."""
    return measures["min_sd"], period / 4


def bias_and_sd(
    offsets: Array, measures: Settings, weights: Array | None = None, period: float = 360
) -> LapseMixture:
    """Of one cell's errors, or of a predicted density: `weights` on a grid of `offsets`."""
    if len(offsets) < measures["min_trials"]:
        return LapseMixture(np.nan, np.nan, np.nan)
    bounds = _sd_bounds(measures, period)
    return fit_lapse_mixture(offsets, weights, sd_bounds=bounds, period=period)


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
    bounds = _sd_bounds(measures, period)
    found = fit_lapse_mixtures(
        offsets[known][enough], own[enough], count, sd_bounds=bounds, period=period
    )
    return LapseMixture(*(field.reshape(shape) for field in found))


def near_frequent(estimates: Array, frequent: Sequence[float], window: float) -> Array:
    distance = np.abs(wrap(estimates[:, None] - np.array(frequent), 360))
    return np.round(distance.min(axis=1), 6) <= window


def chance_share(frequent: Sequence[float], window: float) -> float:
    """The share of the circle that the windows cover, overlaps counted once."""
    gaps = np.diff(sorted(frequent), append=min(frequent) + 360)
    return float(np.minimum(gaps, 2 * window).sum() / 360)


def by_direction_table(study: Study, measures: Settings) -> pd.DataFrame:
    """A row for each person and direction, empty where there are too few trials."""
    keys = ["participant", "direction"]
    low = settled(low_contrast(study.trials))
    cells = seen(low).assign(error=errors(seen(low))).groupby(keys)
    table = pd.DataFrame(
        index=pd.MultiIndex.from_product([study.plan.included, study.plan.directions], names=keys)
    )
    table["trials"] = low.groupby(keys).size().reindex(table.index, fill_value=0)
    table["seen"] = cells.size().reindex(table.index, fill_value=0)
    cell = table.index.get_indexer(pd.MultiIndex.from_frame(seen(low)[keys]))
    table["bias"], table["sd"], table["lapse"] = bias_and_sd_by_cell(
        errors(seen(low)), cell, len(table), measures
    )
    table["rt"] = cells["rt"].mean()
    table["detection"] = (
        np.nan if "detection" in study.plan.lacking else table["seen"] / table["trials"]
    )
    return table.reset_index()


def measures_table(study: Study, by_direction: pd.DataFrame, measures: Settings) -> pd.DataFrame:
    trials, frequent = settled(study.trials), study.plan.frequent_directions
    table = pd.DataFrame(index=study.participants.index)
    table["mean_abs_bias"] = by_direction["bias"].abs().groupby(by_direction["participant"]).mean()
    table["mean_sd"] = by_direction.groupby("participant")["sd"].mean()
    # Someone who had no trial without a stimulus has no count, which is not a count of 0.
    blank = no_stimulus(trials)
    near = blank["seen"] & near_frequent(blank["estimate"].to_numpy(), frequent, measures["window"])
    table["hallucinations"] = blank["seen"].groupby(blank["participant"]).sum()
    table["hallucinations_frequent"] = near.groupby(blank["participant"]).sum()
    share = table["hallucinations_frequent"] / table["hallucinations"]
    table["p_rel"] = share / chance_share(frequent, measures["window"])
    table["mean_rt"] = seen(low_contrast(trials)).groupby("participant")["rt"].mean()
    table = table[study.plan.measures].reindex(columns=list(MEASURES))
    return table.astype(
        {"hallucinations": "Int64", "hallucinations_frequent": "Int64"}
    ).reset_index()
