"""Synthetic people with known parameters, to see what a fit gives back."""

from collections.abc import Mapping

import numpy as np

from movingdots.circular import concentration
from movingdots.config import Settings
from movingdots.data.sitting import Sitting
from movingdots.fitting.fit import fit
from movingdots.fitting.lapse_mixture import motor_noise
from movingdots.models.definition import Model
from movingdots.models.layout import expand
from movingdots.models.predict import simulate
from movingdots.seeding import stream
from movingdots.simulation.design import HIGH_CONTRAST_TRIALS, PAPER, low_contrast_directions
from movingdots.simulation.truth import draw_person


def draw_truth(model: Model, rng: np.random.Generator, spread: float = 1) -> dict[str, float]:
    """True parameters and σ_m, in the form in which a fit reports them."""
    parameters = {name: parameter for name, (parameter, _) in expand(model, PAPER).items()}
    return model.canonical(draw_person(parameters, rng, spread))


def synthetic_responses(
    model: Model,
    truth: Mapping[str, float],
    rng: np.random.Generator,
    trials: int = 200,
    no_stimulus_trials: int = 100,
) -> Sitting:
    """Trials in the paper's proportions. σ_m is estimated, as for a real person."""
    parameters = dict(truth)
    sigma_m = parameters.pop("sigma_m")
    directions = low_contrast_directions(trials, rng, no_stimulus_trials * model.detects)
    estimates = simulate(model, parameters, sigma_m, PAPER, directions, rng)
    errors = np.degrees(rng.vonmises(0, concentration(np.radians(sigma_m)), HIGH_CONTRAST_TRIALS))
    return Sitting.of(directions, estimates, motor_noise(errors), PAPER, True, errors)


def recover(model: Model, person: int, recovery: Settings, seed: int) -> list[dict[str, object]]:
    """A row for each parameter of one synthetic person."""
    rng = stream(seed, "recovery", model.name, person)
    truth = draw_truth(model, rng)
    responses = synthetic_responses(
        model, truth, rng, recovery["trials"], recovery["no_stimulus_trials"]
    )
    recovered = fit(model, responses).parameters
    return [
        {
            "model": model.name,
            "person": person,
            "parameter": name,
            "actual": truth[name],
            "recovered": recovered.get(name),
        }
        for name in expand(model, PAPER)
    ]
