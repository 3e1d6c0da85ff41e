"""Small studies of people who follow one model, for the tests of what is made from fits."""

import numpy as np
import pandas as pd

from movingdots.config import load_settings
from movingdots.fitting.fit import fit
from movingdots.fitting.result import Fit
from movingdots.models import available_models
from movingdots.pipeline.study import load_study
from movingdots.simulation.sittings import simulate

DIRECTIONS = [0, *[-64, -48, -16, 16, 48, 64], *[-32, 32] * 5]
OBSERVER = {"theta_exp": 35, "sigma_exp": 15, "sigma_sens": 12, "alpha": 0.05}
ORIENTATIONS = {"period": 180, "frequent_directions": []}
MEASURES = load_settings()["measures"]


class Followers:
    """Simulated from `model` with motor noise of 8°, and read as a lab's file would be."""

    def __init__(self, model, truth, people, trials=170, visits=(), seed=0, design=None, **config):
        self.settings = load_settings(
            {
                "cohort": "lab",
                "trials": "frame",
                "design": {"burn_in": 0, "deadline": None, **(design or {})},
                "models": [model],
                "recovery": {"models": []},
                **config,
            }
        )
        self.models, rng = available_models(self.settings), np.random.default_rng(seed)
        keys = {"participant": [f"{i:03}" for i in range(people)], "visit": visits}
        keys = {name: values for name, values in keys.items() if values}
        frame = pd.MultiIndex.from_product([*keys.values(), range(trials + 30)]).to_frame(False)
        frame.columns = [*keys, "trial"]
        frame["condition"] = np.where(frame["trial"] < trials, "low", "high")
        frame["size"] = rng.choice(["big", "small"], len(frame))
        shown = rng.uniform(0, 180, len(frame)) if design else rng.choice(DIRECTIONS, len(frame))
        frame["direction"] = shown
        frame["estimate"] = shown + rng.normal(0, 8, len(frame))
        blank = load_study(self.settings, frame).sittings.values()
        answered = [simulate(self.models[model], truth, each, rng).estimate for each in blank]
        self.study = load_study(self.settings, frame.assign(estimate=np.concatenate(answered)))
        self.plan = self.study.plan
        self.true_fits = {
            (*key, model): Fit(model, trials, len(truth), sitting.sigma_m, parameters=truth)
            for key, sitting in self.study.sittings.items()
        }

    def fits(self):
        return {
            (*key, name): fit(self.models[name], sitting)
            for key, sitting in self.study.sittings.items()
            for name in self.plan.models
        }
