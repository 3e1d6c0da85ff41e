"""People who either report their measurement or guess from what they expect."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from movingdots.circular import Array, harmonics, moments_needed, unit, von_mises_moments
from movingdots.models.batches import distinct
from movingdots.models.bayes import ALPHA, BAYES, SIGMA_SENS, THETA_EXP, with_lapses
from movingdots.models.definition import Model, Nesting, Values, share
from movingdots.models.task import Task

GUESS_RATE = replace(share("a", "a", 0.3), per_distance=lambda distance: True)
SAME_SIDE = replace(share("same", "same", 0.8), per_distance=lambda distance: 0 < distance < 180)


@cache
def _cosines_to_sines(cosines: int, sines: int) -> Array:
    """Turns an even density's cosine moments into its positive half's sine moments."""
    j, k = np.ogrid[:cosines, :sines]
    odd = (j + k) % 2 == 1
    integral = 2 * k * odd / np.where(odd, k**2 - j**2, 1)  # of cos jθ · sin kθ, 0 to π
    return np.where(j == 0, 1, 2) * integral / np.pi


def _half_prior(p: Values, task: Task) -> Array:
    """The prior, cut at 0° and 180°: its positive half, renormalised."""
    (theta, sigma), index = distinct(p["theta_exp"], p["sigma_exp"])
    count = 64 * (1 + max(moments_needed(sigma.min(), task.negligible), len(task.k)) // 64)
    cosines = harmonics(unit(theta[:, 0]), count).real.T * von_mises_moments(sigma, count)
    sines = cosines @ _cosines_to_sines(count, len(task.k))
    return (cosines[:, : len(task.k)] + 1j * sines)[index]


def _positive_mode(p: Values, task: Task) -> Array:
    return unit(task.k * p["theta_exp"])


def _measure_or_guess(half: Callable[[Values, Task], Array], p: Values, task: Task) -> Array:
    [sigma_sens], index = distinct(p["sigma_sens"])
    measurement = task.shown * von_mises_moments(sigma_sens, len(task.k))[index]
    # The negative half is the positive half's conjugate, so only the sines tell sides.
    positive = half(p, task)
    guess = positive.real + 1j * positive.imag * (task.side * (2 * p.get("same", 0.5) - 1))
    return with_lapses(p, (1 - p["a"]) * measurement + p["a"] * guess, task.uniform)


def _with_sides(name: str, model: Model) -> Model:
    either_side = Nesting(model, lambda p, task: {"same": np.full_like(p["a"], 0.5)})
    return replace(
        model, name=name, parameters=(*model.parameters, SAME_SIDE), contains=either_side
    )


ADD1 = Model(
    "ADD1",
    (*BAYES.parameters, GUESS_RATE),
    partial(_measure_or_guess, _half_prior),
    mirror_symmetric=True,
    uniform_lapses=True,
)
ADD1_M = Model(
    "ADD1_m",
    (THETA_EXP, SIGMA_SENS, ALPHA, GUESS_RATE),
    partial(_measure_or_guess, _positive_mode),
    mirror_symmetric=True,
    uniform_lapses=True,
)
ADD2 = _with_sides("ADD2", ADD1)
ADD2_M = _with_sides("ADD2_m", ADD1_M)
