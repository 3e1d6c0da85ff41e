"""Calibrates the pooled model on simulated cohorts: coverage, false effects, wrong assumptions.

A batch samples the likelihoods of a pool of people of each kind, and then draws cohorts from it
without replacement, so that each cohort is a true random sample. Batches are independent, and
their scatter gives the Monte Carlo error.
"""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

import common
from movingdots.data.sitting import Key
from movingdots.models import MODELS, free_parameters
from movingdots.pooling import posterior, verdicts
from movingdots.pooling.evidence import Evidence, plain_values
from movingdots.pooling.pool import Aim, Pool, pooled
from movingdots.pooling.posterior import Posterior
from movingdots.pooling.sample import Sample
from movingdots.seeding import stream
from movingdots.simulation.design import PAPER
from movingdots.simulation.recovery import draw_truth
from movingdots.simulation.truth import second_visit
from pooling_cohorts import BAYES, Fitted, effects, fitted, regression

Rng = np.random.Generator
Truth = dict[str, float]
Rows = Iterator[pd.DataFrame]

RELIABILITY, CHANGE = 0.7, 1.5
# Coverage needs no ends that are steady to 0.1°. Every check still has to pass.
posterior._AT_ONCE, posterior._DRAWS_FOR_ENDS = 400, 0


def _usual(rng: Rng) -> Truth:
    return draw_truth(BAYES, rng)


def _again(first: Truth, rng: Rng) -> Truth:
    second = second_visit(free_parameters(BAYES, PAPER), first, RELIABILITY, rng)
    return second | {"sigma_sens": second["sigma_sens"] + CHANGE}


def _noisy(rng: Rng) -> Truth:
    return (truth := _usual(rng)) | {"sigma_m": truth["sigma_m"] + 5}


def _skewed(rng: Rng) -> Truth:
    sens, exp = rng.lognormal(0, 0.8, 2)
    return _usual(rng) | {"sigma_sens": 5 + 4 * sens, "sigma_exp": 9 + 5 * exp}


def _two_peaks(rng: Rng) -> Truth:
    sens, theta = rng.normal(rng.choice([7, 16]), 1.2), rng.normal(rng.choice([25, 50]), 3)
    return _usual(rng) | {"sigma_sens": sens, "theta_exp": theta}


def _correlated(rng: Rng) -> Truth:
    """θ_exp, σ_exp and σ_m share half of their variance."""
    theta, exp, motor = ((rng.normal() + rng.normal(size=3)) / np.sqrt(2)).clip(-3, 3)
    values = {"theta_exp": 40 + 8 * theta, "sigma_exp": 15 + 4 * exp, "sigma_m": 10 + 2 * motor}
    return _usual(rng) | values


KINDS: dict[str, tuple[Callable[[Rng], Truth], dict[str, Any]]] = {
    "more motor noise": (_noisy, {}),
    "60 trials": (_usual, {"trials": 60}),
    "correlated": (_correlated, {}),
    "skewed": (_skewed, {}),
    "two peaks": (_two_peaks, {}),
    "SWITCH": (_usual, {"follows": MODELS["SWITCH"]}),
}


def _scores(truth: pd.DataFrame, rng: Rng) -> pd.DataFrame:
    """Age goes with σ_sens. The trait goes with age and θ_exp, and the group with age alone."""
    sens, theta = (truth["sigma_sens"] - 10) / 3, (truth["theta_exp"] - 40) / 8
    noise = rng.normal(size=(3, len(truth)))
    age = 0.6 * sens + 0.8 * noise[0]
    group = np.where(age + noise[1] > 0, "b", "a")
    return pd.DataFrame({"age": age, "trait": 0.5 * (age + theta) + 0.7 * noise[2], "group": group})


def _judged(case: str, table: pd.DataFrame, true: Any) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "case": case,
            "parameter": table["parameter"],
            "covered": (table["lower"] <= true) & (true <= table["upper"]),
            "sound": table["converged"] & table["informed"],
            "error": table["estimate"] - true,
        }
    )


def _false(case: str, table: pd.DataFrame, *really_differing: str) -> pd.DataFrame:
    """Any interval that excludes zero counts, even if a failed check would withhold it."""
    table = table[~table["parameter"].isin(really_differing)]
    return _judged(case, table, 0).assign(false_clear=table["verdict"] == verdicts.CLEAR)


class Batch:
    def __init__(self, number: int, chosen: Namespace) -> None:
        self._rng, self._chosen = stream(chosen.seed, "calibration", number), chosen
        self._fitted: Fitted = {}
        self._samples: dict[Key, Sample] = {}
        self._truth: dict[Key, Truth] = {}
        self._people: dict[str, list[str]] = {}
        first = [_usual(self._rng) for _ in range(2 * chosen.pool)]
        self._add("usual", [first, [_again(each, self._rng) for each in first]])
        for kind, (draw, options) in KINDS.items():
            self._add(kind, [[draw(self._rng) for _ in range(chosen.pool)]], **options)

    def _add(self, kind: str, visits: list[list[Truth]], **options: Any) -> None:
        self._people[kind] = names = [f"{kind} {i}" for i in range(len(visits[0]))]
        truths: dict[Key, Truth] = {
            (name, str(visit)): each[i]
            for i, name in enumerate(names)
            for visit, each in enumerate(visits, 1)
        }
        pool = pooled(BAYES, own := fitted(truths, self._rng, **options), self._chosen.seed)
        if kind == "usual":
            self._aim = Aim(pool.scale, True, pool.population)
        self._fitted |= own
        self._samples |= dict(zip(pool.keys, pool.samples, strict=True))
        self._truth |= truths

    def _some(self, kind: str, count: int) -> list[str]:
        return self._rng.choice(self._people[kind], count, replace=False).tolist()

    def _pool(self, people: Sequence[str], visits: str = "1") -> Pool:
        def evidence_of(key: Key, aim: Aim) -> Evidence:
            return Evidence(BAYES, *self._fitted[key], aim.scale, True)

        samples = {key: self._samples[key] for key in map(tuple, product(people, visits))}
        return Pool(self._aim, samples, evidence_of, int(self._rng.integers(2**31)))

    def _truths(self, people: Sequence[str]) -> pd.DataFrame:
        return pd.DataFrame([self._truth[name, "1"] for name in people], list(people))

    def _each_person(self, case: str, found: Posterior) -> pd.DataFrame:
        table = found.individuals()
        rows = table[["participant", "visit", "parameter"]].to_numpy()
        true = np.array([self._truth[name, visit][p] for name, visit, p in rows])
        plain = [plain_values(self._fitted[name, visit][1])[p] for name, visit, p in rows]
        return _judged(case, table, true).assign(plain_error=plain - true)

    def people(self) -> Rows:
        """Each person is in one cohort of a size."""
        size = self._chosen.people
        for kind, count in [("usual", 10), *((kind, size) for kind in ["usual", *list(KINDS)[2:]])]:
            names = self._people[kind]
            for cohort in np.array_split(np.array(names, object), len(names) // count):
                pool = self._pool(list(cohort))
                found = Posterior(pool, regression(pool, pd.DataFrame()))
                yield self._each_person(f"people, {kind}, cohorts of {len(cohort)}", found)

    def visits(self) -> Rows:
        many = [_usual(self._rng) for _ in range(10_000)]
        scale = self._aim.scale
        both = many, [_again(each, self._rng) for each in many]
        before, after = (pd.DataFrame(each)[scale.names].to_numpy() for each in both)
        icc = np.diag(np.corrcoef(scale.latent(before).T, scale.latent(after).T), len(scale.names))
        for number in range(self._chosen.cohorts):
            pool = self._pool(self._some("usual", self._chosen.people * 3 // 4), "12")
            found = Posterior(pool, regression(pool, pd.DataFrame()))
            yield _judged("change", found.effects()[0], (after - before).mean(axis=0))
            yield _judged("ICC", found.reliability(), icc)
            if number < 2:
                yield self._each_person("people, two visits", found)

    def adjusted(self) -> Rows:
        many = pd.DataFrame([_usual(self._rng) for _ in range(20_000)])[self._aim.scale.names]
        predictors = _scores(many, self._rng)[["trait", "age"]].assign(constant=1)
        slopes = np.linalg.lstsq(predictors, many)[0][0]
        for _ in range(self._chosen.cohorts):
            names = self._some("usual", self._chosen.people)
            pool, people = self._pool(names), _scores(self._truths(names), self._rng)
            found = effects(pool, people, "trait", ["age"])
            yield _judged("adjusted effect", found, slopes * people["trait"].std())
            found = effects(pool, people, "group", ["age"])
            yield _false("a group that differs in a covariate", found)

    def unlike_groups(self) -> Rows:
        half = self._chosen.people // 2
        for kind, differing in [("more motor noise", ["sigma_m"]), ("60 trials", [])]:
            for _ in range(self._chosen.cohorts):
                names = self._some("usual", half) + self._some(kind, half)
                people = pd.DataFrame({"group": np.repeat(["a", "b"], half)}, names)
                found = effects(self._pool(names), people, "group")
                yield _false(f"a group with {kind}", found, *differing)

    def wrong_assumptions(self) -> Rows:
        for kind in ("skewed", "two peaks", "SWITCH"):
            for _ in range(self._chosen.cohorts // 2):
                names = self._some(kind, self._chosen.people)
                sens = self._truths(names)["sigma_sens"]
                trait = 0.5 * sens / sens.std() + 0.87 * self._rng.normal(size=len(names))
                found = effects(self._pool(names), trait.to_frame("trait"), "trait")
                yield _false(f"{kind}, a trait that goes with σ_sens alone", found, "sigma_sens")


def one_batch(number: int, chosen: Namespace) -> list[dict[Any, Any]]:
    batch = Batch(number, chosen)
    parts = batch.people, batch.visits, batch.adjusted, batch.unlike_groups, batch.wrong_assumptions
    table = pd.concat(rows for part in parts for rows in part())
    return table.assign(batch=number).to_dict("records")


if __name__ == "__main__":
    chosen = common.options(__doc__, batches=2, pool=60, people=40, cohorts=24, seed=7002)
    rows = common.on_all_cores(partial(one_batch, chosen=chosen), range(chosen.batches))
    found = pd.DataFrame(rows).astype({"false_clear": float})
    cases = found.groupby("case", sort=False)
    summary = cases[["covered", "sound", "false_clear"]].mean()
    summary.insert(
        1, "error", found.groupby(["case", "batch"])["covered"].mean().unstack().sem(axis=1)
    )
    print(f"Simulated cohorts: {vars(chosen)}. With no true effect, 1 − covered are false.\n")
    print((100 * summary).round(1).assign(intervals=cases.size()).to_string())
    each = found.groupby(["case", "parameter"], sort=False)
    tables = {
        "Covered, %": 100 * each["covered"].mean(),
        "Mean error": each["error"].mean(),
        "RMSE": each["error"].agg(lambda errors: (errors**2).mean() ** 0.5),
        "RMSE of plain fits": each["plain_error"].agg(lambda errors: (errors**2).mean() ** 0.5),
    }
    for title, table in tables.items():
        print(f"\n{title}\n{table.dropna().unstack().round(3).to_string()}")
