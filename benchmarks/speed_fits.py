"""One fit against other ways to make it, in CPU time within one process."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from movingdots.models.likelihood import Likelihood

import baselines
import common
from movingdots.data.sitting import Sitting
from movingdots.fitting.fit import fit
from movingdots.models import MODELS
from movingdots.seeding import stream
from movingdots.simulation.recovery import draw_truth, synthetic_responses
from real_people import real_people

_RIVALS: dict[str, Callable[[str, Sitting, int], Any]] = {
    "the paper's recipe": lambda _, data, seed: baselines.sampled(data, stream(seed, "recipe")),
    "a 1° grid": lambda _, data, seed: baselines.on_a_grid(data),
    "PyBADS": lambda model, data, seed: baselines.pybads(MODELS[model], data, seed),
}
_SAME_OPTIMUM = 0.01


class Race(NamedTuple):
    data: str
    model: str
    rival: str
    responses: Sitting
    seed: int


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def _run(race: Race) -> list[dict[str, Any]]:
    model = MODELS[race.model]
    likelihood = Likelihood(model, race.responses)
    likelihood(likelihood.layout.typical[None])  # loads the Bessel table, for both sides
    # Our time includes the fits of the contained models, from which this one starts.
    ours, found = _timed(lambda: fit(model, race.responses))
    theirs, vector = _timed(lambda: _RIVALS[race.rival](race.model, race.responses, race.seed))
    lead = found.loglik - likelihood.converged(vector)[0]
    return [
        {
            **dict(zip(("data", "model", "rival"), race, strict=False)),
            "fits": 1,
            "ours_s": ours,
            "theirs_s": theirs,
            "ours_worse": lead < -_SAME_OPTIMUM,
            "theirs_worse": lead > _SAME_OPTIMUM,
            "theirs_stopped": race.rival == "PyBADS" and theirs > baselines.PYBADS_SECONDS,
        }
    ]


def _simulated(model: str, count: int, seed: int) -> list[Sitting]:
    streams = [stream(seed, "speed", model, number) for number in range(count)]
    return [synthetic_responses(MODELS[model], draw_truth(MODELS[model], g), g) for g in streams]


def _races(laquitaine: str, seed: int) -> list[Race]:
    races = []
    real, real_models = real_people(laquitaine) if laquitaine else ([], [])
    # The slower the rival, the fewer people it is timed on.
    plan = [("BAYES", "the paper's recipe", 1, 1), ("BAYES", "a 1° grid", 10, 7)]
    plan += [("BAYES", "PyBADS", 10, 7), *((m, "PyBADS", 3, 1) for m in MODELS if m != "BAYES")]
    for model, rival, simulated_count, real_count in plan:
        people = {
            "simulated": _simulated(model, simulated_count, seed),
            "Laquitaine": real[: real_count * (model in real_models)],
        }
        races += [Race(data, model, rival, one, seed) for data in people for one in people[data]]
    return races


def fit_ratios(laquitaine: str, seed: int) -> pd.DataFrame:
    found = pd.DataFrame(common.on_all_cores(_run, _races(laquitaine, seed)))
    # A fit of ours that is worse is not a faster way to the same optimum.
    found.loc[found["ours_worse"], ["ours_s", "theirs_s"]] = np.nan
    table = found.groupby(["model", "rival", "data"], sort=False).sum()
    table["times_faster"] = table["theirs_s"] / table["ours_s"]
    table[["ours_s", "theirs_s"]] = table[["ours_s", "theirs_s"]].div(
        table["fits"] - table["ours_worse"], axis=0
    )
    return table
