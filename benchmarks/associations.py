"""How often a trait's plain tests err, and what one wild fit does to them. All is simulated."""

from collections.abc import Callable

import numpy as np
import pandas as pd

import common
from movingdots.circular import Array
from movingdots.statistics import SIGNIFICANCE
from movingdots.statistics.association import associate

Draw = Callable[[Array, np.random.Generator], Array]


def widths(trait: Array, rng: np.random.Generator, r: float = 0) -> Array:
    return 15 + 4 * (r * trait + np.sqrt(1 - r**2) * rng.normal(size=len(trait)))


OUTCOMES: dict[str, Draw] = {
    "unrelated, normal": widths,
    "unrelated, log-normal": lambda x, rng: rng.lognormal(size=len(x)),
    "unrelated, 60% on a bound": lambda x, rng: np.maximum(widths(x, rng), 16),
    "unrelated, 10% wild": lambda x, rng: np.where(rng.random(len(x)) < 0.1, 165, widths(x, rng)),
    "r = 0.58": lambda x, rng: widths(x, rng, 0.58),
    "r = 0.58, lowest scorer wild": lambda x, rng: np.where(x > x.min(), widths(x, rng, 0.58), 165),
}

if __name__ == "__main__":
    chosen = common.options(__doc__, cohorts=1000, people=30, seed=2018)
    rng, rows = np.random.default_rng(chosen.seed), {}
    for name, draw in OUTCOMES.items():
        traits = rng.normal(size=(chosen.cohorts, chosen.people))
        found = pd.DataFrame([associate(trait, draw(trait, rng)) for trait in traits])
        shares = (found[["resistant_p", "robust_p", "spearman_p"]] < SIGNIFICANCE).mean()
        rows[name] = {"mean robust_r": found["robust_r"].mean(), **shares}
    print(f"Share of {chosen.cohorts} cohorts of {chosen.people} with p < {SIGNIFICANCE}:")
    print(pd.DataFrame(rows).T.round(3).to_string())
