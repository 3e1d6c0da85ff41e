"""People who either report their measurement or guess from what they expect."""

from dataclasses import replace

import numpy as np

from movingdots.circular import Array
from movingdots.models.bayes import BAYES, of_the_paper
from movingdots.models.definition import Nesting, Values
from movingdots.models.distributions import Distribution, Halves, VonMises, with_lapses
from movingdots.models.parameters import ALPHA, SIGMA_SENS, THETA_EXP, proportion
from movingdots.models.trials import Trials

_GUESS_RATE = replace(proportion(), typical=0.3, per_distance=lambda distance, period: True).named(
    "a", "the rate of guessing from the prior"
)
_SAME_SIDE = replace(
    proportion(), typical=0.8, per_distance=lambda distance, period: 0 < distance < period / 2
).named("same", "the share of guesses on the stimulus's side")


def _measure_or_guess(
    trials: Trials,
    theta_exp: Array,
    sigma_sens: Array,
    alpha: Array,
    a: Array,
    sigma_exp: Array | None = None,
    same: Array | float = 0.5,
) -> Distribution:
    guess = Halves(theta_exp, sigma_exp, positive=0.5 + trials.side * (same - 0.5))
    return with_lapses((1 - a) * VonMises(trials.direction, sigma_sens) + a * guess, alpha)


def _either_side(p: Values, trials: Trials) -> Values:
    return {"same": np.full_like(p["a"], 0.5)}


@of_the_paper(*BAYES.parameters, _GUESS_RATE)
def ADD1(trials: Trials, **p: Array) -> Distribution:
    """Either reports the measurement or guesses from the prior, and never combines the two."""
    return _measure_or_guess(trials, **p)


@of_the_paper(THETA_EXP, SIGMA_SENS, ALPHA, _GUESS_RATE, prior=None)
def ADD1_m(trials: Trials, **p: Array) -> Distribution:
    """Either reports the measurement or guesses one of the prior's modes."""
    return _measure_or_guess(trials, **p)


@of_the_paper(*ADD1.parameters, _SAME_SIDE, contains=Nesting(ADD1, _either_side))
def ADD2(trials: Trials, **p: Array) -> Distribution:
    """Either reports the measurement or guesses from the prior, favouring one side of it."""
    return _measure_or_guess(trials, **p)


@of_the_paper(*ADD1_m.parameters, _SAME_SIDE, prior=None, contains=Nesting(ADD1_m, _either_side))
def ADD2_m(trials: Trials, **p: Array) -> Distribution:
    """Either reports the measurement or guesses a mode of the prior, favouring one side."""
    return _measure_or_guess(trials, **p)
