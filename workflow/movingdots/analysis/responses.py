"""One sitting's responses beside what its fits predict, and how far the two differ."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from movingdots.circular import Array, wrap
from movingdots.data.sitting import Sitting
from movingdots.fitting.result import Fit
from movingdots.likelihood.predict import Prediction, mean_densities
from movingdots.models.definition import Model
from movingdots.statistics.kuiper import Kuiper, kuiper

_MOST_DIRECTIONS, _SECTORS = 12, 8
_MANY_TRIALS = 500


class Histogram(NamedTuple):
    n: int
    density: Array
    """Per degree, in equal bins over one period."""


class Panel(NamedTuple):
    """The trials at one direction, in one sector of directions, or at one level of a column."""

    directions: tuple[float, ...]
    """The one direction or the sector's two ends. Empty for a level."""
    level: tuple[str, str] | None
    observed: Histogram
    predicted: dict[str, Array]
    """By model, per degree, at even steps over one period with both ends."""

    @property
    def of_errors(self) -> bool:
        """Estimates of different directions can be pooled only as errors."""
        return len(self.directions) != 1


class Responses(NamedTuple):
    panels: list[Panel]
    misfit: dict[str, Kuiper]
    """By model."""


def histogram(angles: Array, period: float) -> Histogram:
    bins = 45 if len(angles) < _MANY_TRIALS else 90  # each a whole number of degrees
    places = np.floor((wrap(angles, period) / period + 0.5) * bins).astype(int) % bins
    counts = np.bincount(places, minlength=bins)
    return Histogram(len(angles), counts * bins / period / max(len(angles), 1))


def _by_direction(directions: Array, period: float) -> tuple[Array, list[tuple[float, ...]]]:
    """Each trial's group, and each group's direction or sector."""
    distinct, group = np.unique(directions, return_inverse=True)
    if len(distinct) <= _MOST_DIRECTIONS:
        return group, [(each,) for each in distinct.tolist()]
    half = period / _SECTORS / 2
    nearest = wrap(np.floor(directions / half / 2 + 0.5) * 2 * half, period)
    centres, group = np.unique(nearest, return_inverse=True)
    return group, [tuple(wrap([each - half, each + half], period).tolist()) for each in centres]


def _misfit(errors: Array, mirrored: Array, cell: Array, prediction: Prediction) -> Kuiper:
    """Under the true model, the quantiles at which the errors fall are uniform."""
    angles, density = prediction.angles, prediction.density
    below = (density.cumsum(axis=1) - density / 2) / density.sum(axis=1, keepdims=True)
    below = np.hstack([below, below[:, :1] + 1])
    # Spread over a degree, so that answers in whole degrees are no misfit.
    errors = errors + (np.arange(len(errors)) * 0.618034) % 1 - 0.5
    step, part = np.divmod((errors - angles[0]) / (angles[1] - angles[0]), 1)
    step = step.astype(int) % len(angles)
    quantiles = below[cell, step] * (1 - part) + below[cell, step + 1] * part
    # Mirrored, so that opposite biases on the two sides of the reference do not cancel.
    return kuiper(np.where(mirrored, -quantiles, quantiles) % 1)


def compare(sitting: Sitting, fits: Sequence[tuple[Model, Fit]]) -> Responses:
    """Of the seen trials that are scored."""
    fitted, period = sitting.fitted(), sitting.design.period
    if not fitted.any():
        return Responses([], {})
    shown, errors = sitting.direction[fitted], sitting.error[fitted]
    group, sectors = _by_direction(shown, period)
    at_level = {
        (column, level): sitting.columns[column][fitted] == level
        for column, levels in sitting.design.levels.items()
        for level in levels
    }
    cell = group
    for members in at_level.values():
        cell = np.unique(2 * cell + members, return_inverse=True)[1]
    cells = np.full(len(fitted), -1)
    cells[fitted] = cell
    predictions = {
        model.name: mean_densities(model, fit.parameters, sitting, cells, errors=True)
        for model, fit in fits
    }
    grid = np.linspace(-period / 2, period / 2, 181)

    def panel(
        members: Array, directions: tuple[float, ...], level: tuple[str, str] | None
    ) -> Panel:
        shift = directions[0] if len(directions) == 1 else 0
        shares = np.bincount(cell[members], minlength=cell.max() + 1) / members.sum()
        curves = {
            name: np.interp(grid - shift, each.angles, shares @ each.density, period=period)
            for name, each in predictions.items()
        }
        return Panel(directions, level, histogram(errors[members] + shift, period), curves)

    def panels() -> Iterator[Panel]:
        for place, directions in enumerate(sectors):
            yield panel(group == place, directions, None)
        for level, members in at_level.items():
            if members.any():
                yield panel(members, (), level)

    misfit = {name: _misfit(errors, shown < 0, cell, each) for name, each in predictions.items()}
    return Responses(list(panels()), misfit)
