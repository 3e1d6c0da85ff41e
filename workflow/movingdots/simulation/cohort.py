"""Who takes part in the simulated study."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.models.bayes import BAYES
from movingdots.models.expansion import free_parameters
from movingdots.seeding import stream
from movingdots.simulation.design import PAPER
from movingdots.simulation.session import run_sessions
from movingdots.simulation.truth import draw_value


class SimulatedCohort(NamedTuple):
    trials: pd.DataFrame
    participants: pd.DataFrame
    truth: pd.DataFrame
    """What was planted. It is for checking results, and no analysis reads it."""


def _backgrounds(simulation: Settings) -> pd.DataFrame:
    groups = pd.DataFrame(simulation["backgrounds"])
    ends = (groups["weight"].cumsum() / groups["weight"].sum() * simulation["participants"]).round()
    return groups.iloc[np.searchsorted(ends, np.arange(simulation["participants"]), "right")]


def _inattention(simulation: Settings, rng: np.random.Generator) -> Array:
    count, shares = simulation["participants"], simulation["inattentive"]
    kinds = [kind for kind in sorted(shares) for _ in range(round(shares[kind] * count))]
    return rng.permutation((kinds + [""] * count)[:count])


def simulate_cohort(simulation: Settings, seed: int) -> SimulatedCohort:
    count, effect = simulation["participants"], simulation["aq_effect"]
    rng = stream(seed, "cohort")
    ids = [f"sim{number:03}" for number in range(1, count + 1)]
    background = _backgrounds(simulation)
    traits = {name: rng.standard_normal((count,)) for name in sorted(simulation["scores"])}

    truth = pd.DataFrame({"participant": ids})
    for parameter in free_parameters(BAYES, PAPER, motor_known=False).values():
        correlation = effect["correlation"] * (parameter.name == effect["parameter"])
        truth[parameter.name] = [
            draw_value(parameter, rng, 1, z, correlation) for z in traits["AQ"]
        ]
    truth["threshold"] = background["threshold"].to_numpy() + rng.normal(0, 0.035, count)
    truth["threshold"] = truth["threshold"].clip(lower=0.02)
    truth["inattentive"] = _inattention(simulation, rng)

    participants = pd.DataFrame({"participant": ids})
    participants["background_luminance"] = background["luminance"].to_numpy()
    for name, z in traits.items():
        mean, sd, lowest, highest = simulation["scores"][name]
        participants[name] = np.clip(np.round(mean + sd * z), lowest, highest)
    participants["SPQ"] = participants["SPQ"].where(background["spq"].to_numpy())

    trials = run_sessions(truth, simulation["learning_trials"], stream(seed, "sessions"))
    return SimulatedCohort(*(t.assign(source="simulated") for t in (trials, participants, truth)))
