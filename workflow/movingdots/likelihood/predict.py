"""What a model predicts for a sitting's own trials, and estimates drawn from that."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from movingdots.circular import TAU, Array, unit, wrap
from movingdots.data.sitting import Sitting
from movingdots.likelihood import given
from movingdots.likelihood.evaluation import Evaluation
from movingdots.models.definition import Model

_REFINEMENT, _POINTS = 8, 7200
# Where each trial is a stimulus of its own, they are taken a block at a time, less finely.
_BLOCK, _REFINEMENT_BY_TRIAL, _POINTS_BY_TRIAL = 1000, 3, 1440


class Prediction(NamedTuple):
    angles: Array
    """An even grid over one period, in degrees from minus half of it."""
    density: Array
    """Per degree, given that the trial is seen, as (group, angle)."""
    p_seen: Array


class _Curves(NamedTuple):
    places: Array
    """Among the rows that were asked for."""
    stimulus: Array
    """Of each of those."""
    density: Array
    """p(seen, estimate) per radian of the full circle, as (stimulus, even angle from −π)."""


def _curves(
    model: Model, parameters: Mapping[str, float], sitting: Sitting, rows: Array, errors: bool
) -> Iterator[_Curves]:
    """Of the estimate, or of its difference from the direction shown."""
    whole = Evaluation(model, sitting, rows, fold=False)
    vector, places = whole.map.vector(parameters), np.arange(len(rows))
    if model.gives_density:
        centre = np.nan_to_num(whole.map.trials.direction) * errors
        yield _Curves(
            places, places, given.curves(whole, vector, centre, given.points_needed(whole))
        )
        return
    many = whole.stimuli.pointwise
    for block in np.array_split(places, 1 + many * (len(rows) // _BLOCK)):
        own = (
            whole
            if len(block) == len(rows)
            else Evaluation(model, sitting, rows[block], fold=False)
        )
        (values, sigma_m), trials = own.split(vector[None]), own.map.trials
        refinement = _REFINEMENT_BY_TRIAL if many else _REFINEMENT
        resolution = own.resolution(float(own.rungs(sigma_m)[0]), refinement)
        [moments] = own.moments(model.function(trials, **values), sigma_m, resolution)
        centre = np.nan_to_num(trials.direction) if errors else trials.reference * model.on_screen
        if centre.any():
            moments = moments * unit(-centre[:, None] * resolution.k)
        points = _POINTS_BY_TRIAL if many and len(resolution.k) < _POINTS_BY_TRIAL / 2 else _POINTS
        density = np.fft.fftshift(np.fft.hfft(moments, points), axes=-1) / TAU
        yield _Curves(block, own.stimuli.of_row, np.maximum(density, 0))


def mean_densities(
    model: Model,
    parameters: Mapping[str, float],
    sitting: Sitting,
    groups: Array,
    points: int = 360,
    errors: bool = False,
) -> Prediction:
    """The mean distribution of the estimates in each group of trials, or of their errors.

    `groups` numbers each trial's group from 0, or is −1 to leave it out. `points` divides 720.
    """
    # A user's formula need only hold on the trials that it is fitted to.
    wanted = (groups >= 0) & (sitting.fitted() | (not model.gives_density))
    rows, period = np.flatnonzero(wanted), sitting.design.period
    sums, p_seen = np.zeros((groups.max() + 1, points)), np.zeros(groups.max() + 1)
    for places, stimulus, density in _curves(model, parameters, sitting, rows, errors):
        counts = np.zeros((len(sums), len(density)))
        np.add.at(counts, (groups[rows[places]], stimulus), 1)
        sums += counts @ density[:, :: density.shape[1] // points]
        p_seen += counts @ density.mean(axis=1) * TAU
    return Prediction(
        np.linspace(-period / 2, period / 2, points, endpoint=False),
        sums * (TAU / period) / np.maximum(p_seen, 1e-10)[:, None],
        np.clip(p_seen / np.maximum(np.bincount(groups[rows], minlength=len(sums)), 1), 0, 1),
    )


def at_quantiles(
    model: Model, parameters: Mapping[str, float], sitting: Sitting, quantiles: Array
) -> Array:
    """The estimates at these quantiles of each fitted trial, as (repeat, every trial)."""
    rows, period = np.flatnonzero(sitting.fitted(model.detects)), sitting.design.period
    estimates = np.full((len(quantiles), len(sitting.direction)), np.nan)
    for places, stimulus, densities in _curves(model, parameters, sitting, rows, errors=False):
        points = densities.shape[1]
        edges = ((np.arange(points + 1) - 0.5) / points - 0.5) * period
        cumulative = np.pad(densities.cumsum(axis=1), ((0, 0), (1, 0))) * (TAU / points)
        if not model.detects:
            cumulative /= cumulative[:, -1:]
        for index, own in enumerate(cumulative):
            here = places[stimulus == index]
            estimates[:, rows[here]] = np.interp(quantiles[:, here], own, edges, right=np.nan)
    return wrap(estimates, period)


def draw_estimates(
    model: Model,
    parameters: Mapping[str, float],
    sitting: Sitting,
    rng: np.random.Generator,
    repeats: int = 1,
) -> Array:
    """As (repeat, trial), in degrees; NaN where the model is not fitted or goes unseen.

    A model that looks back sees the sitting's real past.
    """
    quantiles = rng.random((repeats, sitting.fitted(model.detects).sum()))
    return at_quantiles(model, parameters, sitting, quantiles)
