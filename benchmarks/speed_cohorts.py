"""Simulated cohorts of any size, written as a lab's files."""

from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

import common
from movingdots.config import load_settings
from movingdots.seeding import stream
from movingdots.simulation.cohort import simulate_cohort
from movingdots.simulation.session import run_sessions

SIZES = {"people": 8, "trials": 1, "visits": 2, "levels": 2}
"""Of the usual cohort with every feature. Trials are counted in runs of the paper's task."""


def _written(folder: Path, trials: pd.DataFrame, people: pd.DataFrame) -> dict[str, Any]:
    folder.mkdir(parents=True)
    # With no column for it, trials are taken in the order of the rows.
    trials.drop(columns="trial").to_csv(folder / "trials.csv", index=False)
    people.to_csv(folder / "people.csv", index=False)
    files = {"trials": "trials.csv", "participants": "people.csv"}
    return {"cohort": "speed", **files, "recovery": {"models": []}}


def _simulation(people: int) -> dict[str, Any]:
    return load_settings({"simulation": {"participants": people}})["simulation"]


def plain(folder: Path, seed: int, people: int) -> dict[str, Any]:
    """The paper's design. Returns its config."""
    cohort = simulate_cohort(_simulation(people), seed)
    return _written(folder, cohort.trials, cohort.participants)


def with_every_feature(
    folder: Path, seed: int, people: int, trials: int, visits: int, levels: int
) -> dict[str, Any]:
    """Visits, three groups, a covariate, a parameter by level, a user's model, and folds."""
    cohort, rng = simulate_cohort(_simulation(people), seed), stream(seed, "speed")
    table = pd.concat(
        run_sessions(cohort.truth, 1, rng).assign(visit=visit + 1, source="simulated")
        for visit, _ in product(range(visits), range(trials))
    )
    config = _written(
        folder,
        table.assign(block=rng.integers(levels, size=len(table))),
        cohort.participants.assign(
            arm=["abc"[number % 3] for number in range(people)], age=rng.integers(18, 70, people)
        ),
    )
    (folder / "own.py").write_text(common.documented_models(), encoding="utf-8")
    return config | {
        "traits": ["AQ"],
        "groups": ["arm"],
        "covariates": ["age"],
        "model_files": ["own.py"],
        "models": ["BAYES", "SERIAL"],
        "parameters": {"sigma_sens": {"by": "block"}},
        "cross_validation": {"folds": 5},
    }
