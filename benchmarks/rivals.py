"""Recovery of the rival observers and of their parameters, on simulated people."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import common
from movingdots.models import MODELS
from movingdots.simulation.model_recovery import compete, confusion_table
from movingdots.simulation.recovery import recover

_RIVALS = ["NO_PRIOR", "SAMPLE", "SWITCH", "EFFICIENT", "LEARN"]
_COMPETING = "BAYES,SAMPLE,SWITCH,LEARN,NO_PRIOR"


def _design(trials: int) -> dict[str, int]:
    return {"trials": trials, "no_stimulus_trials": 0}


def _recovered(job: tuple[str, int], seed: int) -> list[dict[str, Any]]:
    return recover(MODELS[job[0]], job[1], _design(200), seed)


def _competed(
    job: tuple[str, int], trials: int, names: list[str], seed: int
) -> list[dict[str, Any]]:
    rivals = [MODELS[name] for name in names]
    return compete(MODELS[job[0]], rivals, job[1], _design(trials), seed)


def _agreement(own: pd.DataFrame) -> pd.Series[float]:
    error = own["recovered"] - own["actual"]
    rho = own["actual"].corr(own["recovered"], method="spearman")
    return pd.Series({"rho": rho, "median_error": error.abs().median()})


if __name__ == "__main__":
    chosen = common.options(
        __doc__, people=40, competitors=20, models=_COMPETING, trials="200", seed=2027
    )
    print("Simulated people.")
    if jobs := [(name, person) for name in _RIVALS for person in range(chosen.people)]:
        rows = pd.DataFrame(common.on_all_cores(partial(_recovered, seed=chosen.seed), jobs))
        print(rows.groupby(["model", "parameter"], sort=False).apply(_agreement).round(3))
    names = chosen.models.split(",")
    jobs = [(name, person) for name in names for person in range(chosen.competitors)]
    for trials in np.array(chosen.trials.split(","), int).tolist():
        work = partial(_competed, trials=trials, names=names, seed=chosen.seed)
        shares = confusion_table(pd.DataFrame(common.on_all_cores(work, jobs)))
        table = shares.pivot_table("share", "simulated", "fitted", sort=False)
        print(f"Share won by BIC at {trials} trials", table.round(2), sep="\n", flush=True)
