"""Read, fit, simulate and plot without Snakemake. See docs/notebook.md."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from movingdots.config import load_settings
from movingdots.data.sitting import Sitting
from movingdots.errors import InputError
from movingdots.fitting import fit as fitting
from movingdots.fitting.result import Fit
from movingdots.likelihood.given import check_density
from movingdots.models import available_models, constrained, models_named
from movingdots.models.definition import Model
from movingdots.pipeline.study import Study, load_study
from movingdots.seeding import stream
from movingdots.simulation import sittings
from movingdots.simulation.design import PAPER, low_contrast_directions

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def read(config: Path | str | pd.DataFrame | None = None, **settings: Any) -> Study:
    """A cohort, from a config file, or from the config's keys and perhaps data frames."""
    if isinstance(config, pd.DataFrame):
        config, settings = None, {"trials": config, **settings}
    if config and settings:
        raise TypeError("Give a config file or settings, not both.")
    frames = {key: value for key, value in settings.items() if isinstance(value, pd.DataFrame)}
    names = {key: f"the data frame of {key}" for key in frames}
    return load_study(
        load_settings(config or {"cohort": "notebook", **settings, **names}), **frames
    )


def _model(model: str | Model, sitting: Sitting) -> Model:
    """Under the `parameters` with which the sitting was read."""
    settings = sitting.model_settings
    if isinstance(model, Model):
        chosen = constrained(model, settings.get("parameters", {}))
    else:
        [chosen] = models_named([model], "model", available_models(settings))
    if reason := chosen.unsupported(sitting.design):
        raise InputError(f"{chosen.name} does not suit this design: {reason}.")
    return chosen


def fit(model: str | Model, responses: Sitting, effort: int = 1) -> Fit:
    """The same fit as the workflow's. `effort` multiplies the number of starts."""
    chosen = _model(model, responses)
    check_density(chosen, responses)
    return fitting.fit(chosen, responses, effort=effort)


def simulate(
    model: str | Model,
    parameters: Mapping[str, float],
    sigma_m: float | None = None,
    seed: int = 0,
    trials: int = 200,
    no_stimulus_trials: int = 100,
    like: Sitting | None = None,
) -> Sitting:
    """One person on the trials of `like`, or else in the paper's design.

    There, only models of detection get no-stimulus trials.
    """
    rng = stream(seed, "notebook")
    chosen = _model(model, like or Sitting.of(np.empty(0), np.empty(0), None, PAPER))
    if like is None:
        directions = low_contrast_directions(trials, rng, no_stimulus_trials * chosen.detects)
        like = Sitting.of(directions, np.zeros(len(directions)), None, PAPER)
    if sigma_m is not None and not np.isnan(sigma_m) and "sigma_m" not in parameters:
        like = replace(like, sigma_m=sigma_m)
    check_density(chosen, like)
    return sittings.simulate(chosen, parameters, like, rng)


# Quoted, or inspect.signature would look for a name that only type checkers import.
def plot(responses: Sitting, *fits: Fit) -> "Figure":  # noqa: UP037
    """The estimates at each direction, with each fit's density over them."""
    from movingdots.figures.responses import responses_and_fit  # seaborn is slow to import

    fitted = [each for each in fits if not each.skipped]
    models = [each.definition or _model(each.model, responses) for each in fitted]
    return responses_and_fit(responses, list(zip(models, fitted, strict=True)))
