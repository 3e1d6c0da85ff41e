"""A simulated clinical study: patients, siblings and controls, most of them seen twice."""

import numpy as np
import pandas as pd

from movingdots.models import free_parameters
from movingdots.models.bayes import BAYES
from movingdots.simulation.design import PAPER
from movingdots.simulation.recovery import draw_truth, synthetic_responses
from movingdots.simulation.truth import second_visit

GROUPS = ["patient", "control", "sibling"]
# In degrees. Patients have more motor noise at both visits, and everyone less at the second.
IN_PATIENTS, AT_SECOND_VISIT = 8, -2


def clinic(count, seed):
    """The participants table, and each sitting with its true values. p00 came only once."""
    rng = np.random.default_rng(seed)
    people = pd.DataFrame(
        {
            "group": np.resize(GROUPS, count),
            "AQ": rng.integers(5, 45, count).astype(float),
            "age": rng.integers(18, 65, count).astype(float),
        },
        pd.Index([f"p{i:02}" for i in range(count)], name="participant"),
    )
    sittings = {}
    for name, group in people["group"].items():
        first = draw_truth(BAYES, rng)
        visits = {"1": first, "2": second_visit(free_parameters(BAYES, PAPER), first, 0.8, rng)}
        for visit, truth in list(visits.items())[: 1 if name == "p00" else 2]:
            truth["sigma_m"] += IN_PATIENTS * (group == "patient") + AT_SECOND_VISIT * (
                visit == "2"
            )
            sittings[name, visit] = synthetic_responses(BAYES, truth, rng), truth
    return people, sittings


def write_clinic(folder, people, sittings):
    """Returns the config that reads the files."""
    trials = [
        pd.DataFrame({"direction": sitting.direction, "estimate": sitting.estimate}).assign(
            participant=name, visit=visit, condition=np.where(sitting.high_contrast, "high", "low")
        )
        for (name, visit), (sitting, _) in sittings.items()
    ]
    pd.concat(trials).assign(source="simulated").to_csv(folder / "trials.csv", index=False)
    people.to_csv(folder / "people.csv")
    return {
        "cohort": "clinic",
        "trials": "trials.csv",
        "participants": "people.csv",
        "design": {"burn_in": 0},
        "models": ["BAYES"],
        "groups": ["group"],
        "baselines": {"group": "control"},
        "covariates": ["age"],
        "recovery": {"models": ["BAYES"], "participants": 8},
    }
