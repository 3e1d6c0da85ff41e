"""Calibrates the hierarchical model on simulated cohorts: error, coverage, false positives, power.

Trait scores are drawn after the people, given their true parameters. So each cohort serves
every scenario, and with --redraws it serves each several times, with fresh scores.
"""

from argparse import Namespace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import common
from movingdots.fitting.fit import fit
from movingdots.models.bayes import BAYES
from movingdots.pooling.hierarchy import Hierarchy
from movingdots.pooling.person import Person
from movingdots.seeding import stream
from movingdots.simulation.recovery import draw_truth, synthetic_responses
from movingdots.simulation.truth import linked_trait
from movingdots.statistics.association import associate

SCENARIOS = {
    "no effect": ("sigma_sens", 0),
    "motor noise": ("sigma_m", -0.5),
    "sigma_sens": ("sigma_sens", -0.3),
}


def one_cohort(number: int, chosen: Namespace) -> list[dict[str, Any]]:
    rng = stream(chosen.seed, "pooling benchmark", chosen.people, str(chosen.spread), number)
    truths = {str(i): draw_truth(BAYES, rng, chosen.spread) for i in range(chosen.people)}
    data = {name: synthetic_responses(BAYES, truth, rng) for name, truth in truths.items()}
    people = {name: Person(responses, fit(BAYES, responses)) for name, responses in data.items()}
    hierarchy = Hierarchy(BAYES, people, number)
    truth = pd.DataFrame(truths).T
    plain = pd.DataFrame(
        {name: p.plain.parameters | {"sigma_m": p.plain.sigma_m} for name, p in people.items()}
    ).T
    rows: list[dict[str, Any]] = []
    for row in hierarchy.estimates().to_dict("records"):
        true = truth[row["parameter"]][row["participant"]]
        rows.append(
            {
                "parameter": row["parameter"],
                "pooled": (row["estimate"] - true) ** 2,
                "plain": (plain[row["parameter"]][row["participant"]] - true) ** 2,
                "coverage": row["lower"] <= true <= row["upper"],
                "converged": row["converged"],
            }
        )
    for scenario, (name, correlation) in list(SCENARIOS.items()) * chosen.redraws:
        trait = pd.Series(
            linked_trait(name, truth[name].to_numpy(), correlation, rng), truth.index, name="trait"
        )
        effect = hierarchy.effects(trait / trait.std()).set_index("parameter").loc["sigma_sens"]
        rows.append(
            {
                "scenario": scenario,
                "hierarchical": effect["lower"] * effect["upper"] > 0,
                "fit_then_regress": associate(trait, plain["sigma_sens"]).robust_p < 0.05,
                "converged": effect["converged"],
            }
        )
    return rows


if __name__ == "__main__":
    chosen = common.options(__doc__, cohorts=200, people=83, spread=1.0, redraws=1, seed=2018)
    found = pd.DataFrame(
        common.on_all_cores(partial(one_cohort, chosen=chosen), range(chosen.cohorts))
    )
    errors = (
        found.groupby("parameter", sort=False)[["pooled", "plain", "coverage", "converged"]]
        .mean()
        .astype(float)
    )
    errors[["pooled", "plain"]] **= 0.5
    ratios = (errors["pooled"] / errors["plain"])[["theta_exp", "sigma_exp", "sigma_sens"]]
    print(f"Simulated cohorts: {vars(chosen)}\n")
    print(f"RMSE, and coverage of 95% intervals:\n{errors.round(3)}")
    print(f"Geometric mean of the three RMSE ratios: {np.exp(np.log(ratios).mean()):.3f}")
    if chosen.redraws:
        rates = found.groupby("scenario", sort=False)[
            ["hierarchical", "fit_then_regress", "converged"]
        ].mean()
        print(
            f"\nShare of {chosen.cohorts * chosen.redraws} analyses that find a sigma_sens "
            f"effect:\n{rates.astype(float).round(3)}"
        )
