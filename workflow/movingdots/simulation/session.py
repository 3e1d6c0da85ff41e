"""One run of the task for each simulated person, trial by trial.

Estimates follow BAYES once the prior is learned. The study did not model the rest, so
the constants here are chosen to come near its published descriptive statistics.
Arrays are (person, trial).
"""

import numpy as np
import pandas as pd

from movingdots.circular import Array, concentration, unit, wrap
from movingdots.likelihood.posterior import Observer
from movingdots.models.priors import TwoModes
from movingdots.simulation.design import RUN_LENGTH, schedule

HIGH_CONTRAST = 3.51
DEADLINE = 3.0

_DETECTIONS_TO_STEP_DOWN = {"staircase_2_1": 2, "staircase_4_1": 4}
# These four are in natural logs of contrast.
_START_ABOVE_THRESHOLD, _STEP, _PSYCHOMETRIC_SD, _EXPECTED_GAIN = 0.75, 0.07, 0.26, 0.09
_HALLUCINATION_RATE, _GUESSES_FROM_PRIOR = 0.09, 0.35
_HIGH_CONTRAST_LAPSES, _HIGH_CONTRAST_MISSES = 0.01, 0.01
_RT, _RT_AT_HIGH_CONTRAST, _RT_SPREAD_BETWEEN, _RT_SPREAD_WITHIN = 2.28, 1.6, 0.08, 0.26
# The fall in log RT for a fully expected direction, and for each log unit of contrast.
_RT_EXPECTED_GAIN, _RT_CONTRAST_GAIN = 0.1, 0.1
_INATTENTIVE_MISSES, _INATTENTIVE_LAPSES = 0.35, 0.3


def _staircases(condition: Array, hurdle: Array) -> Array:
    """Each trial's log contrast over threshold; dots are detected if it beats `hurdle`."""
    levels = np.full(condition.shape, np.nan)
    for name, needed in _DETECTIONS_TO_STEP_DOWN.items():
        level, streak = np.full(len(condition), _START_ABOVE_THRESHOLD), np.zeros(len(condition))
        for trial, active in enumerate((condition == name).T):
            levels[active, trial] = level[active]
            missed = active & (level <= hurdle[:, trial])
            streak = np.where(missed, 0, streak + active)
            level = level + _STEP * missed - _STEP * (streak == needed)
            streak %= needed
    return levels


def run_sessions(
    people: pd.DataFrame, learning_trials: int | None, rng: np.random.Generator
) -> pd.DataFrame:
    """A trials table as a lab would save it, with absolute angles."""
    shape = (len(people), RUN_LENGTH)

    def each(name: str) -> Array:
        return people[name].to_numpy()[:, None]

    def chance(probability: Array | float) -> Array:
        return rng.random(shape) < probability

    def noise(sigma: Array) -> Array:
        return rng.vonmises(0, concentration(sigma), shape)

    condition, degrees = map(
        np.array, zip(*(schedule(rng) for _ in range(len(people))), strict=True)
    )
    none, high = condition == "none", condition == "high"
    direction = np.radians(np.nan_to_num(degrees))
    theta_exp, sigma_exp, sigma_sens, sigma_m = (
        np.radians(each(name)) for name in ("theta_exp", "sigma_exp", "sigma_sens", "sigma_m")
    )
    trial = np.arange(1, RUN_LENGTH + 1)
    learned = np.minimum(trial / (learning_trials or np.inf), 1) * np.ones(shape)
    # Learning narrows a flat prior: its concentration grows to the person's own.
    prior = TwoModes.symmetric(theta_exp * np.ones(shape), sigma_exp / np.maximum(learned, 1e-6))
    expected = learned * np.exp(
        concentration(sigma_exp) * (np.cos(np.abs(direction) - theta_exp) - 1)
    )

    absent_minded = np.isin(each("inattentive"), ["detection", "both"])
    missed = chance(
        np.where(absent_minded, _INATTENTIVE_MISSES * np.where(high, 1, 0.2), _HIGH_CONTRAST_MISSES)
    )
    hurdle = np.where(missed, np.inf, rng.normal(-_EXPECTED_GAIN * expected, _PSYCHOMETRIC_SD))
    level = _staircases(condition, hurdle)
    hallucinated = chance(_HALLUCINATION_RATE * rng.lognormal(0, 0.7, (len(people), 1)))
    detected = np.select([none, high], [hallucinated, ~missed], level > hurdle)

    x = unit(direction + noise(sigma_sens))
    percept = np.where(
        high, direction, np.angle(Observer(*prior.fields, sigma_sens).posterior_mean(x))
    )
    guess = rng.choice([-1, 1], shape) * theta_exp + noise(prior.sigma_exp)
    guessing = none | ~detected
    careless = np.isin(each("inattentive"), ["estimation", "both"])
    lapse_rate = np.where(
        careless, _INATTENTIVE_LAPSES, np.where(high, _HIGH_CONTRAST_LAPSES, each("alpha"))
    )
    at_random = chance(
        np.where(guessing, 1 - _GUESSES_FROM_PRIOR * np.where(detected, 1, 0.3), lapse_rate)
    )
    aimed = np.where(guessing, guess, percept) + noise(sigma_m)
    estimate = np.where(at_random, rng.uniform(-np.pi, np.pi, shape), aimed)

    hastened = np.where(none | high, 0, _RT_EXPECTED_GAIN * expected + _RT_CONTRAST_GAIN * level)
    pace = rng.normal(0, _RT_SPREAD_BETWEEN, (len(people), 1))
    rt = np.where(high, _RT_AT_HIGH_CONTRAST, _RT) * rng.lognormal(
        pace - hastened, _RT_SPREAD_WITHIN
    )
    in_time = rt < DEADLINE

    reference = rng.integers(0, 360, (len(people), 1))
    columns = {
        "participant": each("participant"),
        "trial": trial,
        "condition": condition,
        "reference": reference,
        "direction": wrap(reference + degrees, 360).round(1),
        "estimate": np.where(in_time, wrap(reference + np.degrees(estimate), 360).round(2), np.nan),
        "detected": detected.astype(int),
        "rt": np.where(in_time, rt.round(3), np.nan),
        "contrast": np.select(
            [none, high], [0, HIGH_CONTRAST], each("threshold") * np.exp(level)
        ).round(4),
    }
    return pd.DataFrame({name: np.broadcast_to(c, shape).ravel() for name, c in columns.items()})
