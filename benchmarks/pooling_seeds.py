"""How far the ends of pooled intervals move when only the seed changes, on a simulated cohort."""

import numpy as np
import pandas as pd

import common
from movingdots.pooling.pool import pooled
from movingdots.pooling.posterior import Posterior
from movingdots.seeding import stream
from movingdots.simulation.recovery import draw_truth
from pooling_cohorts import BAYES, effects, fitted, regression

if __name__ == "__main__":
    chosen = common.options(__doc__, people=83, seeds=3, seed=7001)
    rng, names = stream(chosen.seed, "seeds"), list(map(str, range(chosen.people)))
    cohort = fitted({(name,): draw_truth(BAYES, rng) for name in names}, rng)
    columns = {"trait": rng.normal(size=len(names)), "group": np.resize(["a", "b"], len(names))}
    people, runs = pd.DataFrame(columns, names), []
    for seed in range(chosen.seeds):
        pool = pooled(BAYES, cohort, seed)
        parts = {focus: effects(pool, people, focus) for focus in columns}
        parts["people"] = Posterior(pool, regression(pool, people)).individuals()
        table = pd.concat(parts).set_index("parameter", append=True).query("parameter != 'alpha'")
        runs.append(table[["lower", "upper"]].stack())
    moves = pd.concat([(a - b).abs() for i, a in enumerate(runs) for b in runs[:i]])
    summary = moves.groupby(level=0).agg(
        median="median",
        percentile_99=lambda each: each.quantile(0.99),
        largest="max",
        share_over_half=lambda each: (each >= 0.5).mean(),
    )
    print(f"Degrees between two seeds, for {vars(chosen)}:\n{summary.round(3)}")
    print(moves.loc["people"].groupby("parameter").max().round(2))
