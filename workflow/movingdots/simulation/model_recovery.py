"""Whether BIC picks the model that made the data."""

from typing import Any

import pandas as pd

from movingdots.config import Settings
from movingdots.fitting.fit import fit_each
from movingdots.models import wanted_models
from movingdots.models.definition import Model
from movingdots.seeding import stream
from movingdots.simulation.design import PAPER
from movingdots.simulation.recovery import draw_truth, synthetic_responses
from movingdots.statistics.model_selection import best_shares


def competitors(settings: Settings) -> dict[str, Model]:
    """The config's models, free of its `parameters`, whose columns the paper's design lacks."""
    chosen = {key: settings[key] for key in ("models", "model_files")}
    return {model.name: model for model in wanted_models(chosen | {"parameters": {}}, PAPER)}


def compete(
    source: Model, models: list[Model], person: int, recovery: Settings, seed: int
) -> list[dict[str, Any]]:
    """Simulates one person from `source`, and fits each model that sees the same trials."""
    rng = stream(seed, "model recovery", source.name, person)
    truth = draw_truth(source, rng)
    responses = synthetic_responses(
        source, truth, rng, recovery["trials"], recovery["no_stimulus_trials"]
    )
    fits = fit_each([model for model in models if model.detects == source.detects], responses)
    return [
        {"simulated": source.name, "person": person, "fitted": name, "bic": fit.bic}
        for name, fit in fits.items()
    ]


def confusion_table(bics: pd.DataFrame) -> pd.DataFrame:
    """The share of people for whom each model has the lowest BIC; ties share a person."""
    wide = bics.pivot_table("bic", ["simulated", "person"], "fitted", dropna=False)
    shares = best_shares(wide).melt(value_name="share", ignore_index=False).reset_index()
    grouped = bics.merge(shares).groupby(["simulated", "fitted"], sort=False)
    return grouped["share"].agg(share="mean", n="count").reset_index()
