"""How often a search with 20 times the starts beats the default one.

Simulated people come from each model in turn, and every model is fitted to everyone. Half are drawn
from the recovery population, and half from far and wide. --laquitaine names that study's data
file, to fit its people instead.
"""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from movingdots.models.layout import expand

import common
from movingdots.data.sitting import Sitting
from movingdots.fitting.fit import fit
from movingdots.fitting.result import Fit
from movingdots.models import MODELS
from movingdots.models.definition import Model
from movingdots.seeding import stream
from movingdots.simulation.design import PAPER
from movingdots.simulation.recovery import draw_truth, synthetic_responses
from real_people import real_people

WIDE_SHARES = {"alpha": (0, 0.35), "b": (0.15, 0.85), "c": (0, 0.4), "d": (0.5, 1)}


def far_from_the_means(model: Model, rng: np.random.Generator) -> dict[str, float]:
    """Over the range that fits of real people span."""
    truth = {"sigma_m": rng.uniform(5, 22)}
    for name, (parameter, _) in expand(model, PAPER).items():
        truth[name] = {
            "angle": np.sign(parameter.typical) * rng.uniform(0, 150),
            "width": np.exp(rng.uniform(np.log(2), np.log(60))),
            "share": rng.uniform(*WIDE_SHARES.get(name, (0, 1))),
        }[parameter.kind]
    return truth


def person(number: int, seed: int) -> Sitting:
    rng = stream(seed, "global search", number)
    model = list(MODELS.values())[number % len(MODELS)]
    truth = (far_from_the_means if number % 2 else draw_truth)(model, rng)
    responses = synthetic_responses(model, truth, rng, trials=240)
    if model.detects:
        return responses
    # The full models need misses and hallucinations, which this model does not give.
    direction = np.append(responses.direction, np.full(100, np.nan))
    estimate = np.append(
        responses.estimate, rng.choice(responses.estimate, 100) + rng.normal(0, 5, 100)
    )
    seen = rng.random(len(direction)) < np.where(np.isnan(direction), 0.1, 0.75)
    return Sitting.of(direction, np.where(seen, estimate, np.nan), responses.sigma_m, PAPER)


def compare(numbered: tuple[int, Sitting], effort: int, models: list[str]) -> list[dict[str, Any]]:
    (number, responses), rows = numbered, []
    fits: dict[str, Fit] = {}
    for name in models:
        smaller = MODELS[name].contained(responses.design)
        contained = fits.get(smaller.name) if smaller else None
        fits[name] = usual = fit(MODELS[name], responses, contained)
        if not usual.skipped:
            gain = fit(MODELS[name], responses, contained, effort).loglik - usual.loglik
            worse = bool(contained and usual.loglik < contained.loglik)
            rows.append(
                {
                    "model": name,
                    "person": number,
                    "gain": gain,
                    "worse": worse,
                    "converged": usual.converged,
                }
            )
    return rows


if __name__ == "__main__":
    chosen = common.options(
        __doc__, people=100, effort=20, seed=2018, models=",".join(MODELS), laquitaine=""
    )
    if chosen.laquitaine:
        people, supported = real_people(chosen.laquitaine)
    else:
        people, supported = [person(n, chosen.seed) for n in range(chosen.people)], list(MODELS)
    models = [name for name in chosen.models.split(",") if name in supported]
    work = partial(compare, effort=chosen.effort, models=models)
    found = pd.DataFrame(common.on_all_cores(work, enumerate(people)))
    summary = found.groupby("model", sort=False).agg(
        fits=("gain", "size"),
        gained_over_0_01=("gain", lambda gain: (gain > 0.01).sum()),
        largest_gain=("gain", "max"),
        worse_than_contained=("worse", "sum"),
        converged=("converged", "sum"),
    )
    print(
        "Laquitaine & Gardner's people." if chosen.laquitaine else "Simulated people.",
        summary.round(3).to_string(),
        found[found["gain"] > 0.01].to_string(),
        sep="\n\n",
    )
