"""Observers who report the mean of their posterior."""

from dataclasses import replace

import numpy as np

from movingdots.circular import Array, wrap
from movingdots.data.sitting import Design
from movingdots.models.cancellation import with_cancellation
from movingdots.models.definition import Model, Nesting, Values, angle, share, width
from movingdots.models.integration import percept
from movingdots.models.observer import Observer, Prior
from movingdots.models.task import Task

THETA_EXP = angle("theta_exp", r"\theta_{exp}", (0, 180), 40)
SIGMA_EXP = width("sigma_exp", r"\sigma_{exp}", 15)
SIGMA_SENS = width("sigma_sens", r"\sigma_{sens}", 10)
ALPHA = share("alpha", r"\alpha", 0.06)


def symmetric_prior(p: Values) -> Prior:
    return Prior.symmetric(p["theta_exp"], p["sigma_exp"])


def symmetric_observer(p: Values) -> Observer:
    return Observer(*symmetric_prior(p), p["sigma_sens"])


def with_lapses(p: Values, attentive: Array, lapse: Array) -> Array:
    return (1 - p["alpha"]) * attentive + p["alpha"] * lapse


def _bayes(p: Values, task: Task) -> Array:
    return with_lapses(p, percept(symmetric_observer(p), task), task.uniform)


def _lapses_from_prior(p: Values, task: Task) -> Array:
    return with_lapses(p, percept(symmetric_observer(p), task), symmetric_prior(p).moments(task))


def _frequent_or_other(p: Values, task: Task) -> Values:
    return {"sigma_sens": np.where(task.frequent, p["sigma_sens_frequent"], p["sigma_sens"])}


def _two_sensory_noises(p: Values, task: Task) -> Array:
    return _bayes({**p, **_frequent_or_other(p, task)}, task)


def _needs_frequent_and_other(design: Design) -> str | None:
    shown = set(design.directions)
    frequent = shown & set(design.frequent)
    if not frequent or frequent == shown:
        return "it needs trials at both the frequent and the other directions"
    if shown & set(wrap([-direction for direction in frequent], 360).tolist()) - frequent:
        return "it needs frequent directions that are symmetric about the reference"
    return None


def _asymmetric(p: Values, task: Task) -> Array:
    observer = Observer(p["theta_p"], p["theta_n"], p["pi"], p["sigma_exp"], p["sigma_sens"])
    return with_lapses(p, percept(observer, task), task.uniform)


BAYES = Model(
    "BAYES",
    (THETA_EXP, SIGMA_EXP, SIGMA_SENS, ALPHA),
    _bayes,
    mirror_symmetric=True,
    uniform_lapses=True,
)

BAYES_P = Model("BAYES_P", BAYES.parameters, _lapses_from_prior, mirror_symmetric=True)

BAYES_VARMIN = Model(
    "BAYES_varmin",
    (*BAYES.parameters, width("sigma_sens_frequent", r"\sigma_{sens,frequent}", 10)),
    _two_sensory_noises,
    mirror_symmetric=True,
    uniform_lapses=True,
    contains=Nesting(BAYES, lambda p, task: {"sigma_sens_frequent": p["sigma_sens"]}),
    unsupported=_needs_frequent_and_other,
)

BAYES_VAR = Model(
    "BAYES_var",
    (THETA_EXP, SIGMA_EXP, replace(SIGMA_SENS, per_distance=lambda distance: True), ALPHA),
    _bayes,
    mirror_symmetric=True,
    uniform_lapses=True,
    contains=Nesting(BAYES_VARMIN, _frequent_or_other),
    rugged=True,
)

BAYES_PI = with_cancellation(
    Model(
        "BAYES_pi",
        (
            angle("theta_p", r"\theta_p", (0, 180), 40),
            angle("theta_n", r"\theta_n", (-180, 0), -40),
            SIGMA_EXP,
            SIGMA_SENS,
            ALPHA,
            replace(share("pi", r"\pi", 0.5), by_log_odds=True),
        ),
        _asymmetric,
        uniform_lapses=True,
        contains=Nesting(BAYES, lambda p, task: symmetric_prior(p)._asdict()),
        rugged=True,
    )
)
