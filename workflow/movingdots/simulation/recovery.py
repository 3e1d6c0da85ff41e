"""Synthetic people with known parameters, to see what a fit gives back."""

from collections.abc import Mapping

import numpy as np

from movingdots.config import Settings
from movingdots.data.sitting import Sitting
from movingdots.fitting.fit import fit
from movingdots.models.definition import Model
from movingdots.models.expansion import free_parameters
from movingdots.seeding import stream
from movingdots.simulation.design import HIGH_CONTRAST_TRIALS, PAPER, low_contrast_directions
from movingdots.simulation.sittings import simulate
from movingdots.simulation.truth import draw_person


def draw_truth(model: Model, rng: np.random.Generator, spread: float = 1) -> dict[str, float]:
    """True parameters and σ_m, in the form in which a fit reports them."""
    return model.canonical(draw_person(free_parameters(model, PAPER), rng, spread))


def synthetic_responses(
    model: Model,
    truth: Mapping[str, float],
    rng: np.random.Generator,
    trials: int = 200,
    no_stimulus_trials: int = 100,
) -> Sitting:
    """Trials in the paper's proportions. σ_m is estimated, as for a real person."""
    directions = low_contrast_directions(trials, rng, no_stimulus_trials * model.detects)
    blank, high_contrast = np.zeros(len(directions)), np.zeros(HIGH_CONTRAST_TRIALS)
    unanswered = Sitting.of(directions, blank, truth["sigma_m"], PAPER, True, high_contrast)
    return simulate(model, truth, unanswered, rng)


def recovery_rows(
    model: Model, person: int, actual: Mapping[str, float], recovered: Mapping[str, float]
) -> list[dict[str, object]]:
    names = {"model": model.name, "person": person}
    return [
        names | {"parameter": name, "actual": value, "recovered": recovered.get(name)}
        for name, value in actual.items()
    ]


def recover(model: Model, person: int, recovery: Settings, seed: int) -> list[dict[str, object]]:
    """A row for each parameter of one synthetic person."""
    rng = stream(seed, "recovery", model.name, person)
    truth = draw_truth(model, rng)
    responses = synthetic_responses(
        model, truth, rng, recovery["trials"], recovery["no_stimulus_trials"]
    )
    actual = {name: truth[name] for name in free_parameters(model, PAPER)}
    return recovery_rows(model, person, actual, fit(model, responses).parameters)
