"""The paper's observers, who report the mean of their posterior."""

from dataclasses import replace
from functools import partial

import numpy as np

from movingdots.circular import Array, wrap
from movingdots.data.sitting import Design
from movingdots.models.definition import Nesting, Values, observer
from movingdots.models.distributions import Distribution, with_lapses
from movingdots.models.parameters import (
    ALPHA,
    HALF_PERIOD,
    SIGMA_EXP,
    SIGMA_SENS,
    THETA_EXP,
    proportion,
)
from movingdots.models.percepts import Percept
from movingdots.models.priors import TwoModes
from movingdots.models.trials import Trials

KARVELIS = "Karvelis, Seitz, Lawrie & Seriès (2018), eLife 7:e34115"


def symmetric_prior(p: Values, trials: Trials | None = None) -> TwoModes:
    return TwoModes.symmetric(p["theta_exp"], p["sigma_exp"])


of_the_paper = partial(
    observer, in_paper=True, citation=KARVELIS, prior=symmetric_prior, mirror_symmetric=True
)


@of_the_paper(THETA_EXP, SIGMA_EXP, SIGMA_SENS, ALPHA)
def BAYES(
    trials: Trials, theta_exp: Array, sigma_exp: Array, sigma_sens: Array, alpha: Array
) -> Distribution:
    """Combines one noisy measurement with a prior of two mirrored modes, reports the
    posterior's mean, and guesses at random on lapses."""
    prior = TwoModes.symmetric(theta_exp, sigma_exp)
    return with_lapses(Percept(prior, sigma_sens), alpha)


@of_the_paper(
    *BAYES.parameters,
    uniform_lapses=False,
    citation="Valton, Karvelis, Richards, Seitz, Lawrie & Seriès (2019), Brain 142:2523",
)
def BAYES_P(
    trials: Trials, theta_exp: Array, sigma_exp: Array, sigma_sens: Array, alpha: Array
) -> Distribution:
    """Reports the posterior's mean, and on lapses guesses from the prior."""
    prior = TwoModes.symmetric(theta_exp, sigma_exp)
    return with_lapses(Percept(prior, sigma_sens), alpha, lapse=prior)


def _needs_frequent_and_other(design: Design) -> str | None:
    shown = set(design.directions)
    frequent = shown & set(design.frequent)
    if not frequent or frequent == shown:
        return "it needs trials at both the frequent and the other directions"
    if shown & set(wrap(-np.array(list(frequent)), design.period).tolist()) - frequent:
        return "it needs frequent directions that are symmetric about the reference"
    return None


def _frequent_or_other(p: Values, trials: Trials) -> Values:
    return {"sigma_sens": np.where(trials.frequent, p["sigma_sens_frequent"], p["sigma_sens"])}


@of_the_paper(
    *BAYES.parameters,
    SIGMA_SENS.named("sigma_sens_frequent", "sensory noise at the frequent directions"),
    contains=Nesting(BAYES, lambda p, trials: {"sigma_sens_frequent": p["sigma_sens"]}),
    needs=_needs_frequent_and_other,
)
def BAYES_varmin(trials: Trials, **p: Array) -> Distribution:
    """Reports the posterior's mean, with one sensory noise at the frequent directions and
    another elsewhere."""
    sigma_sens = _frequent_or_other(p, trials)["sigma_sens"]
    return with_lapses(Percept(symmetric_prior(p), sigma_sens), p["alpha"])


@of_the_paper(
    THETA_EXP,
    SIGMA_EXP,
    replace(SIGMA_SENS, per_distance=lambda distance, period: True),
    ALPHA,
    contains=Nesting(BAYES_varmin, _frequent_or_other),
    rugged=True,
)
def BAYES_var(trials: Trials, **p: Array) -> Distribution:
    """Reports the posterior's mean, with a sensory noise for each distance from the reference."""
    return BAYES.function(trials, **p)


def _asymmetric_prior(p: Values, trials: Trials) -> TwoModes:
    return TwoModes(p["theta_p"], p["theta_n"], p["pi"], p["sigma_exp"])


@of_the_paper(
    THETA_EXP.named("theta_p", "the prior's positive mode"),
    replace(THETA_EXP, bounds=(-HALF_PERIOD, 0), typical=-40).named(
        "theta_n", "the prior's negative mode"
    ),
    SIGMA_EXP,
    SIGMA_SENS,
    ALPHA,
    replace(proportion(), typical=0.5, by_log_odds=True, of_prior=True).named(
        "pi", "the weight of the negative mode"
    ),
    prior=_asymmetric_prior,
    contains=Nesting(BAYES, lambda p, trials: vars(symmetric_prior(p))),
    mirror_symmetric=False,
    rugged=True,
    ridges="cancellation",
)
def BAYES_pi(trials: Trials, **p: Array) -> Distribution:
    """Reports the posterior's mean, under a prior whose two modes differ in place and weight."""
    return with_lapses(Percept(_asymmetric_prior(p, trials), p["sigma_sens"]), p["alpha"])
