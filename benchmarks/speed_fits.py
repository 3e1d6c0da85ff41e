"""One fit against other ways to make it, in CPU time within one process.

--laquitaine names that study's data file, which adds real people. --rows picks among models'
names, "recipe" and "folds".
"""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import baselines
import common
from movingdots.data.sitting import Sitting
from movingdots.fitting.cross_validation import cross_validate
from movingdots.fitting.fit import fit
from movingdots.likelihood.likelihood import Likelihood
from movingdots.models import MODELS, constrained
from movingdots.models.definition import Model
from movingdots.seeding import stream
from movingdots.simulation.recovery import draw_truth, synthetic_responses
from real_people import real_people

_SAME_OPTIMUM, _MOST_RUNS, _FOLDS = 0.01, 10, 5


def _models() -> dict[str, Model]:
    """Ours, and the two that the manual teaches users to write."""
    names: dict[str, Any] = {}
    exec(common.documented_models(), names)
    return MODELS | {name: each for name, each in names.items() if isinstance(each, Model)}


class Race(NamedTuple):
    model: str
    against: str
    data: str
    sitting: Sitting


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def _run(race: Race) -> list[dict[str, Any]]:
    sitting = race.sitting
    model = constrained(_models()[race.model], sitting.model_settings.get("parameters", {}))
    likelihood = Likelihood(model, sitting)
    fit(model, sitting.first(60))  # fills the tables that both sides use
    # Our time includes the fits of the contained models, from which this one starts.
    ours, found = _timed(lambda: fit(model, sitting))
    theirs, runs, lead = 0.0, 0, np.inf
    if race.against == "five folds":
        theirs, lead = ours + _timed(lambda: cross_validate(model, sitting, found, _FOLDS))[0], 0
    elif race.against == "their recipe":
        theirs, vector = _timed(
            lambda: baselines.laquitaine_recipe(likelihood, sitting, range(_MOST_RUNS))
        )
        lead = found.loglik - likelihood.converged(vector)[0]
    else:
        most = 1 if race.against == "one PyBADS run" else _MOST_RUNS
        while runs < most and lead > _SAME_OPTIMUM:
            seconds, vector = _timed(lambda number=runs: baselines.pybads(likelihood, number))  # type: ignore[misc]
            lead = min(lead, found.loglik - likelihood.converged(vector)[0])
            theirs, runs = theirs + seconds, runs + 1
    row = dict(zip(Race._fields[:3], race, strict=False)) | {"fits": 1, "runs": runs}
    row |= {"ours_s": ours, "theirs_s": theirs}
    return [row | {"ours_worse": lead < -_SAME_OPTIMUM, "theirs_worse": lead > _SAME_OPTIMUM}]


def _races(rows: list[str], people: int, laquitaine: str, seed: int) -> list[Race]:
    races, models = [], _models()

    def simulated(name: str, count: int) -> list[Sitting]:
        streams = [stream(seed, "speed", name, number) for number in range(count)]
        return [synthetic_responses(models[name], draw_truth(models[name], g), g) for g in streams]

    for name in models.keys() & rows:
        against, count = ("one PyBADS run", 10) if name == "BAYES" else ("PyBADS", people)
        races += [Race(name, against, "simulated", each) for each in simulated(name, count)]
    if "folds" in rows:
        for name in ("BAYES", "SWITCH", "EFFICIENT", "LEARN"):
            races += [Race(name, "five folds", "simulated", each) for each in simulated(name, 5)]
    if laquitaine and "BAYES" in rows:
        races += [Race("BAYES", "one PyBADS run", "real", each) for each in real_people(laquitaine)]
    whole = real_people(laquitaine, "laquitaine2018_switching") if laquitaine else []
    for each in whole[:1] * ("recipe" in rows):
        races.append(Race("BAYES", "their recipe", "real", each))
    for each in whole[:2] * ("folds" in rows):
        races += [Race(name, "five folds", "real", each) for name in ("BAYES", "SAMPLE", "SWITCH")]
    return races


if __name__ == "__main__":
    every = ",".join([*_models(), "recipe", "folds"])
    chosen = common.options(__doc__, rows=every, people=3, seed=2027, laquitaine="")
    races = _races(chosen.rows.split(","), chosen.people, chosen.laquitaine, chosen.seed)
    found = pd.DataFrame(common.on_all_cores(_run, races))
    # A fit of ours that is worse is not a faster way to the same optimum.
    found.loc[found["ours_worse"], ["ours_s", "theirs_s"]] = np.nan
    table = found.groupby(["against", "model", "data"]).sum()
    table["ratio"] = table["theirs_s"] / table["ours_s"]
    counted = table["fits"] - table["ours_worse"]
    table[["ours_s", "theirs_s"]] = table[["ours_s", "theirs_s"]].div(counted, axis=0)
    print(table.round(3).to_string())
