"""Simulated cohorts of unusual shapes. Each function writes one, and returns its config."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from movingdots.config import load_settings
from movingdots.models.bayes import BAYES
from movingdots.models.predict import simulate
from movingdots.seeding import stream
from movingdots.simulation.cohort import SimulatedCohort, simulate_cohort
from movingdots.simulation.design import PAPER
from movingdots.simulation.session import run_sessions

Config = dict[str, Any]


def _cohort(people: int, seed: int) -> SimulatedCohort:
    simulation = load_settings({"simulation": {"participants": people}})["simulation"]
    return simulate_cohort(simulation, seed)


def _written(folder: Path, trials: pd.DataFrame, cohort: SimulatedCohort) -> Config:
    folder.mkdir(parents=True, exist_ok=True)
    # With no column for it, trials are taken in the order of the rows.
    trials.drop(columns="trial").to_csv(folder / "trials.csv", index=False)
    cohort.participants.to_csv(folder / "people.csv", index=False)
    return {"cohort": "speed", "trials": "trials.csv", "participants": "people.csv"}


def long_sessions(folder: Path, people: int, sessions: int, seed: int) -> Config:
    """The same people do the run several times over."""
    cohort = _cohort(people, seed)
    later = [run_sessions(cohort.truth, 1, stream(seed, "again", n)) for n in range(1, sessions)]
    return _written(folder, pd.concat([cohort.trials, *later]).assign(source="simulated"), cohort)


def many_directions(folder: Path, seed: int) -> Config:
    """The directions that are not frequent are spread over the circle, to make 36 in all."""
    cohort, rng = _cohort(5, seed), stream(seed, "directions")
    trials = cohort.trials.copy()
    others = [d for d in range(-170, 181, 10) if abs(d) != 30]
    for truth in cohort.truth.to_dict("records"):
        own = trials[trials["participant"] == truth["participant"]]
        shown = (own["direction"] - own["reference"] + 180) % 360 - 180
        own = own[own["condition"].str.startswith("staircase") & (shown.abs().round() != 32)]
        directions = rng.choice(np.array(others, float), len(own))
        parameters = {p.name: truth[p.name] for p in BAYES.parameters}
        estimates = simulate(BAYES, parameters, truth["sigma_m"], PAPER, directions, rng)
        trials.loc[own.index, "direction"] = (own["reference"] + directions) % 360
        trials.loc[own.index, "estimate"] = (own["reference"] + estimates) % 360
    return _written(folder, trials, cohort)


UNUSUAL: dict[str, Callable[[Path, int], Config]] = {
    "5 people": lambda folder, seed: long_sessions(folder, 5, 1, seed),
    "5 × 10,206 trials": lambda folder, seed: long_sessions(folder, 5, 18, seed),
    "5 × 36 directions": many_directions,
    "900 people, BAYES alone": lambda folder, seed: (
        long_sessions(folder, 900, 1, seed) | {"models": ["BAYES"]}
    ),
}
