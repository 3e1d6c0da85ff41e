"""Settings and sittings on which the tests of the likelihood try the models."""

import numpy as np

from movingdots.data.sitting import Design, Sitting
from movingdots.likelihood.predict import mean_densities
from movingdots.models import free_parameters
from movingdots.simulation.design import PAPER

ORIENTATIONS = Design((), (), 180)


def anywhere_in_bounds(model, rng, design=PAPER):
    """A quarter of the values sit right on a bound."""
    values = {}
    for name, parameter in free_parameters(model, design).items():
        low, high = parameter.bounds
        inside = (
            np.exp(rng.uniform(np.log(low), np.log(high)))
            if parameter.logarithmic
            else rng.uniform(low, high)
        )
        values[name] = float(rng.choice([low, high, inside], p=[0.125, 0.125, 0.75]))
    return values


def scattered_trials(rng, sigma_m, design=PAPER, count=200):
    half = design.period / 2
    direction = rng.choice([*(design.directions or rng.uniform(-half, half, count)), np.nan], count)
    estimate = np.where(
        rng.random(count) < 0.2,
        rng.uniform(-half, half, count),
        rng.normal(np.nan_to_num(direction), half / 12),
    )
    return Sitting.of(
        direction, np.where(rng.random(count) < 0.2, np.nan, estimate), sigma_m, design
    )


def unanswered(directions, sigma_m, design=PAPER):
    directions = np.array(directions, float)
    return Sitting.of(directions, np.zeros(len(directions)), sigma_m, design)


def predict(model, parameters, sitting, points=360):
    """A group for each trial."""
    return mean_densities(model, parameters, sitting, np.arange(len(sitting.direction)), points)
