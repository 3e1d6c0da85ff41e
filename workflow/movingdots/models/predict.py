"""What a model predicts, and responses drawn from that prediction."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from movingdots.circular import TAU, Array, wrap
from movingdots.data.sitting import Design
from movingdots.models.definition import Model
from movingdots.models.layout import Layout

_REFINEMENT = 8
_POINTS = 7200


@dataclass(frozen=True, eq=False)
class Prediction:
    """The distribution of responses to each stimulus."""

    estimates: Array
    """An even grid, in degrees from −180."""
    density: Array
    """p(seen, estimate) per radian, as (stimulus, estimate)."""
    p_seen: Array

    @property
    def per_degree_if_seen(self) -> Array:
        return np.radians(self.density / np.maximum(self.p_seen, 1e-10)[:, None])


def predict(
    model: Model,
    parameters: Mapping[str, float],
    sigma_m: float,
    design: Design,
    stimuli: Array,
    points: int = _POINTS,
) -> Prediction:
    """Predicts responses to `stimuli`, in degrees; NaN is a trial with no stimulus."""
    layout = Layout(model, design, stimuli, sigma_m)
    vector = layout.vector(parameters)
    moments = layout.percept(vector[None], _REFINEMENT)[0] * layout.task.motor
    density = np.fft.fftshift(np.fft.hfft(moments, _POINTS), axes=-1) / TAU
    return Prediction(
        np.linspace(-180, 180, points, endpoint=False),
        np.maximum(density[:, :: _POINTS // points], 0),
        np.clip(moments[:, 0].real, 0, 1),
    )


def simulate(
    model: Model,
    parameters: Mapping[str, float],
    sigma_m: float,
    design: Design,
    directions: Array,
    rng: np.random.Generator,
) -> Array:
    """One estimate for each direction, in degrees; NaN where the trial went unseen."""
    stimuli, stimulus = np.unique(directions, return_inverse=True)
    prediction = predict(model, parameters, sigma_m, design, stimuli)
    edges = (np.arange(_POINTS + 1) - 0.5) * 360 / _POINTS - 180
    quantile = rng.random(len(directions))
    estimates = np.empty(len(directions))
    for index, density in enumerate(prediction.density):
        cumulative = np.append(0, np.cumsum(density)) * TAU / _POINTS
        here = stimulus == index
        unseen = np.nan if model.detects else None
        estimates[here] = np.interp(quantile[here], cumulative, edges, right=unseen)
    return wrap(estimates, 360)
