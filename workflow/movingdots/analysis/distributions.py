"""The distribution of everyone's responses in each condition, beside what a model predicts.

Where some directions are frequent, a panel holds the estimates of one direction, so that a peak
at the prior stands apart from a peak at the stimulus. Otherwise it holds the errors over a range
of directions. If the design is symmetric, a trial on the negative side joins its mirror image.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from movingdots.analysis.fits import Fits, fitted_sittings
from movingdots.circular import Array, wrap
from movingdots.data.sitting import Key
from movingdots.likelihood.predict import mean_densities
from movingdots.models.definition import Model
from movingdots.pipeline.study import Study

_MOST_PANELS, _MOST_DIRECTIONS = 12, 6
# With one direction for a condition, this one is far from the reference yet often shown.
_FAR_QUANTILE = 0.85


class _Panels(NamedTuple):
    table: pd.DataFrame
    of_trial: dict[Key, Array]
    """Twice each trial's panel, plus 1 if it is mirrored; −1 if it is in none."""
    errors: bool


def _single_directions(shown: pd.Series, count: int) -> pd.Series:
    """Each trial's direction, if it is among those chosen."""
    distinct = np.unique(shown)
    if count == 1:
        chosen = [shown.quantile(_FAR_QUANTILE, interpolation="nearest")]
    else:
        chosen = distinct[np.linspace(0, len(distinct) - 1, count).round().astype(int)].tolist()
    return shown.where(shown.isin(chosen))


def _panels(study: Study) -> _Panels:
    plan, columns = study.plan, list(study.design.levels)
    sittings = [study.sittings[tuple(key)] for key in plan.sittings]
    direction = np.concatenate([each.direction for each in sittings])
    used = np.concatenate([each.fitted() for each in sittings])
    frequent = np.array(plan.frequent_directions)
    symmetric = set(wrap(-frequent, plan.period)) == set(wrap(frequent, plan.period))
    mirrored = (direction < 0) & symmetric
    shown = pd.Series(np.where(mirrored, -direction, direction))[used]

    condition = np.zeros(len(direction), int)
    sizes = [len(study.design.levels[column]) for column in columns]
    for column, size in zip(columns, sizes, strict=True):
        cells = np.concatenate([each.columns[column] for each in sittings])
        condition = condition * size + pd.Index(study.design.levels[column]).get_indexer(
            pd.Index(cells)
        )
    commonest = pd.Series(condition[used]).value_counts().index[:_MOST_PANELS]
    shown = shown[np.isin(condition[used], commonest)]
    count = min(_MOST_DIRECTIONS, _MOST_PANELS // len(commonest))

    errors = plan.continuous or not len(frequent)
    if errors:
        edges = np.linspace(0 if symmetric else -plan.period / 2, plan.period / 2, count + 1)
        place = np.clip(edges.searchsorted(shown) - 1, 0, count - 1)
        lowest, highest = (pd.Series(edges[place + end], shown.index) for end in (0, 1))
    else:
        lowest = highest = shown.groupby(condition[shown.index]).transform(
            _single_directions, count
        )
    trials = pd.DataFrame({"lowest": lowest, "highest": highest}).dropna()
    trials.insert(0, "condition", condition[trials.index])
    grouped = trials.groupby(list(trials))
    table = grouped.size().index.to_frame(index=False)
    table["condition"] = [
        "; ".join(
            f"{column} = {study.design.levels[column][place]}"
            for column, place in zip(columns, np.unravel_index(code, sizes or 1), strict=False)
        )
        for code in table["condition"]
    ]
    table = table.assign(mirrored=symmetric, of="error" if errors else "estimate")
    group = np.full(len(direction), -1)
    group[trials.index] = 2 * grouped.ngroup().to_numpy() + mirrored[trials.index]
    ends = np.cumsum([len(each.direction) for each in sittings])[:-1]
    return _Panels(
        table, dict(zip(map(tuple, plan.sittings), np.split(group, ends), strict=True)), errors
    )


def _folded(counts: Array) -> Array:
    """Adds each panel's mirrored trials to its others. The first bin is its own mirror image."""
    return counts[0::2] + np.roll(counts[1::2, ::-1], 1, axis=1)


def distributions_table(study: Study, fits: Fits, model: Model) -> pd.DataFrame:
    """Densities per degree, over the trials of the sittings that the model was fitted to."""
    panels, period = _panels(study), study.plan.period
    # An odd number of whole degrees, or responses in whole degrees would fill bins unevenly.
    width = 5 if period > 180 else 3
    bins = round(period / width)
    observed, predicted = np.zeros((2, 2 * len(panels.table), bins))
    for key, fit, sitting in fitted_sittings(model, fits, study.sittings):
        group = panels.of_trial[key]
        if not (used := group >= 0).any():
            continue
        angle = (sitting.error if panels.errors else sitting.estimate)[used]
        np.add.at(observed, (group[used], np.round(angle / width + bins / 2).astype(int) % bins), 1)
        density = mean_densities(
            model, fit.parameters, sitting, group, bins * width, panels.errors
        ).density
        in_bins = np.roll(density, width // 2, axis=1).reshape(-1, bins, width)
        trials = np.bincount(group[used])
        predicted[: len(trials)] += trials[:, None] * in_bins.mean(axis=2) * width
    observed, predicted = _folded(observed), _folded(predicted)
    trials = observed.sum(axis=1).astype(int)
    scale = width * np.where(trials, trials, np.nan)[:, None]
    table = panels.table.assign(trials=trials).merge(
        pd.Series(np.arange(bins) * width - period / 2, name="angle"), how="cross"
    )
    table.insert(0, "model", model.name)
    return table.assign(
        observed=(observed / scale).ravel().round(7), predicted=(predicted / scale).ravel().round(7)
    )
