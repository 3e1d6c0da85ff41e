"""Simulated people to whom every model can be fitted, for the checks of the search."""

import numpy as np

import common  # noqa: F401
from movingdots.data.sitting import Sitting
from movingdots.models import MODELS, free_parameters
from movingdots.models.definition import Model
from movingdots.seeding import stream
from movingdots.simulation.design import PAPER
from movingdots.simulation.recovery import draw_truth, synthetic_responses

_WIDE_PROPORTIONS = {"alpha": (0, 0.35), "b": (0.15, 0.85), "c": (0, 0.4), "d": (0.5, 1)}


def far_from_the_means(model: Model, rng: np.random.Generator) -> dict[str, float]:
    """Over the range that fits of real people span."""
    truth = {"sigma_m": rng.uniform(5, 22)}
    for name, parameter in free_parameters(model, PAPER).items():
        if parameter.kind == "angle":
            truth[name] = np.sign(parameter.typical) * rng.uniform(0, 150)
        elif parameter.kind == "proportion":
            truth[name] = rng.uniform(*_WIDE_PROPORTIONS.get(name, (0, 1)))
        else:
            bounds = (2, 60) if parameter.kind == "width" else parameter.bounds
            truth[name] = np.exp(rng.uniform(*np.log(bounds)))
    return truth


def person(number: int, seed: int) -> Sitting:
    """They follow each model in turn, and every other one is from far and wide."""
    rng = stream(seed, "global search", number)
    model = list(MODELS.values())[number // 2 % len(MODELS)]
    truth = (far_from_the_means if number % 2 else draw_truth)(model, rng)
    responses = synthetic_responses(model, truth, rng, trials=240)
    if model.detects:
        return responses
    # The full models need misses and hallucinations, which this model does not give.
    direction, estimate = responses.direction[:240], responses.estimate[:240]
    direction = np.append(direction, np.full(100, np.nan))
    estimate = np.append(estimate, rng.choice(estimate, 100) + rng.normal(0, 5, 100))
    seen = rng.random(len(direction)) < np.where(np.isnan(direction), 0.1, 0.75)
    return Sitting.of(direction, np.where(seen, estimate, np.nan), responses.sigma_m, PAPER)
