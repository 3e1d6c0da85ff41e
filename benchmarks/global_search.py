"""How often a fit falls short of the best of a longer search and of differential evolution.

Every model is fitted to everyone. --laquitaine names that study's data file, to fit its people
instead of simulated ones. --record names a file that keeps the rows, so a run can be resumed.
--first skips the people before it, on whom the search was tuned.
"""

import json
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize

import common
from movingdots.data.sitting import Sitting
from movingdots.fitting.fit import fit, fit_each
from movingdots.fitting.transform import Transform
from movingdots.likelihood.likelihood import Likelihood
from movingdots.likelihood.resolution import ROUGH
from movingdots.models import MODELS
from real_people import real_people
from simulated_people import person

_GENERATIONS = 100


def evolved(likelihood: Likelihood) -> float:
    """SciPy's optimiser shares only the likelihood and the scales with our search."""
    scales = Transform(likelihood.map.parameters)
    best = optimize.differential_evolution(
        lambda points: -likelihood(scales.vectors(points.T), ROUGH),
        [(0, 1)] * len(likelihood.map.names),
        maxiter=_GENERATIONS,
        tol=0,
        atol=1e-3,
        rng=0,
        polish=False,
        vectorized=True,
        updating="deferred",
    )
    return likelihood.converged(scales.vectors(best.x))[0]


def compare(job: tuple[int, Sitting, list[str]], effort: int, record: str) -> list[dict[str, Any]]:
    (number, sitting, models), rows = job, []
    fits = fit_each([MODELS[name] for name in models], sitting)
    for name, usual in fits.items():
        if not usual.skipped:
            smaller = MODELS[name].contained(sitting.design)
            longer = fit(MODELS[name], sitting, fits.get(smaller.name) if smaller else None, effort)
            rows.append(
                {
                    "model": name,
                    "person": number,
                    "usual": usual.loglik,
                    "longer": longer.loglik,
                    "evolved": evolved(Likelihood(MODELS[name], sitting)),
                    "converged": usual.converged,
                }
            )
    if record:
        with Path(record).open("a") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    return rows


if __name__ == "__main__":
    chosen = common.options(
        __doc__,
        people=208,
        first=114,
        effort=20,
        seed=107,
        models=",".join(MODELS),
        laquitaine="",
        record="",
    )
    numbers = range(chosen.first, chosen.first + chosen.people)
    people = (
        dict(enumerate(real_people(chosen.laquitaine)))
        if chosen.laquitaine
        else {number: person(number, chosen.seed) for number in numbers}
    )
    design = next(iter(people.values())).design
    models = [
        name
        for name in chosen.models.split(",")
        if not MODELS[name].unsupported(design) and not (MODELS[name].detects and chosen.laquitaine)
    ]
    lines = Path(chosen.record).read_text().splitlines() if Path(chosen.record).is_file() else []
    rows = list(map(json.loads, lines))
    done = {(row["person"], row["model"]) for row in rows}
    jobs = [
        (number, sitting, [name for name in models if (number, name) not in done])
        for number, sitting in people.items()
    ]
    rows += common.on_all_cores(partial(compare, effort=chosen.effort, record=chosen.record), jobs)
    found = pd.DataFrame(rows)
    found[["longer", "evolved"]] = found[["longer", "evolved"]].sub(found.pop("usual"), axis=0)
    found["short"] = np.maximum(found["longer"], found["evolved"])
    summary = found.groupby("model", sort=False).agg(
        fits=("short", "size"),
        over_0_01=("short", lambda short: (short > 0.01).sum()),
        over_0_5=("short", lambda short: (short > 0.5).sum()),
        furthest=("short", "max"),
        evolution_equal=("evolved", lambda gain: (gain > -0.01).sum()),
        converged=("converged", "sum"),
    )
    print(
        "Laquitaine & Gardner's people." if chosen.laquitaine else "Simulated people.",
        summary.round(3).to_string(),
        found[found["short"] > 0.01].to_string(),
        sep="\n\n",
    )
