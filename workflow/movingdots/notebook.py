"""Read, fit, simulate and plot without Snakemake. See docs/notebook.md."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from movingdots.analysis.predictions import fitted_prediction
from movingdots.config import load_settings
from movingdots.data.sitting import Sitting
from movingdots.figures.responses import responses_and_fit
from movingdots.fitting import fit as fitting
from movingdots.fitting.result import Fit
from movingdots.models import models_named, predict
from movingdots.pipeline.study import Study, load_study
from movingdots.seeding import stream
from movingdots.simulation.design import PAPER, low_contrast_directions


def read(config: Path | str | None = None, **settings: Any) -> Study:
    """A cohort, from a config file or from the config's keys."""
    if config and settings:
        raise TypeError("Give a config file or settings, not both.")
    return load_study(load_settings(config or {"cohort": "notebook", **settings}))


def fit(model: str, responses: Sitting, effort: int = 1) -> Fit:
    """The same fit as the workflow's. `effort` multiplies the number of starts."""
    return fitting.fit(models_named([model], "model")[0], responses, effort=effort)


def simulate(
    model: str,
    parameters: Mapping[str, float],
    sigma_m: float,
    seed: int,
    trials: int = 200,
    no_stimulus_trials: int = 100,
) -> Sitting:
    """One person in the paper's design. Only models of detection get no-stimulus trials."""
    [chosen], rng = models_named([model], "model"), stream(seed, "notebook")
    directions = low_contrast_directions(trials, rng, no_stimulus_trials * chosen.detects)
    estimates = predict.simulate(chosen, parameters, sigma_m, PAPER, directions, rng)
    return Sitting.of(directions, estimates, sigma_m, PAPER, simulated=True)


def plot(responses: Sitting, *fits: Fit) -> Figure:
    """The estimates at each direction, with each fit's density over them."""
    stimuli = np.unique(responses.direction[responses.fitted()])
    curves = {
        each.model: fitted_prediction(each, responses.design, stimuli, 720)
        for each in fits
        if not each.skipped
    }
    return responses_and_fit(responses, stimuli, curves)
