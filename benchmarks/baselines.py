"""Other ways to fit, written as a careful NumPy user would. Each returns a parameter vector.

Whatever does not depend on the parameters is computed once, and nothing loops over trials.
"""

import time
from itertools import product

import numpy as np
from pybads import BADS
from scipy import optimize, special

import common  # noqa: F401
from movingdots.circular import TAU, Array
from movingdots.data.sitting import Sitting
from movingdots.likelihood.likelihood import FLOOR, Likelihood
from movingdots.models.parameters import Parameter

_GRID = np.radians(np.arange(-180, 180))
# With some 40 parameters PyBADS is far slower. Stopping it can only understate our lead.
PYBADS_SECONDS = 60


def _axes(angles: Array) -> Array:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def _von_mises(cosines: Array, sigma: float) -> Array:
    """From the cosines of the distances to the mean. `sigma` is in degrees."""
    kappa = np.radians(sigma) ** -2
    # The floor spares the processor its slow path for underflow.
    return np.exp(np.maximum(kappa * (cosines - 1), -200)) / (TAU * special.i0e(kappa))


_GRID_AXES = _axes(_GRID)
_GRID_COSINES = _GRID_AXES @ _GRID_AXES.T


def _posterior_means(likelihoods: Array, theta_exp: float, sigma_exp: float) -> Array:
    """Unit vectors, from each measurement's likelihood over the 1° grid."""
    modes = _axes(np.radians([theta_exp, -theta_exp]))
    prior = _von_mises(modes @ _GRID_AXES.T, sigma_exp).sum(axis=0)
    means = likelihoods @ (prior[:, None] * _GRID_AXES)
    return means / np.maximum(np.hypot(*means.T), 1e-300)[:, None]


def laquitaine_recipe(likelihood: Likelihood, sitting: Sitting, starts: range) -> Array:
    """Theirs for BAYES with a prior and a sensory noise by level: a 1° grid, and Nelder–Mead."""
    used, own = sitting.fitted(), likelihood.map
    cells = []
    for prior, sensory in product(
        _slots(likelihood, "sigma_exp"), _slots(likelihood, "sigma_sens")
    ):
        levels = [
            sitting.columns[s.column or ""] == s.level
            for s in (own.slots[prior], own.slots[sensory])
        ]
        if (here := used & levels[0] & levels[1]).any():
            angles = np.array([sitting.direction[here], sitting.estimate[here]])
            direction, estimate = (angles.round().astype(int) + 180) % 360
            cells.append((prior, sensory, *np.unique(direction, return_inverse=True), estimate))
    alpha, sigma_m = own.names.index("alpha"), own.names.index("sigma_m")

    def cost(vector: Array) -> float:
        noise = {
            i: _von_mises(_GRID_COSINES, float(vector[i])) for i in {cell[1] for cell in cells}
        }
        motor, total = _von_mises(_GRID_COSINES, vector[sigma_m]), 0.0
        for prior, sensory, shown, index, estimate in cells:
            means = _posterior_means(noise[sensory], 0, float(vector[prior]))
            # Shared between the two nearest degrees, which keeps the cost continuous.
            below, rest = np.divmod(np.degrees(np.arctan2(*means.T[::-1])) + 180, 1)
            near, far = (motor[(below.astype(int) + step) % 360] for step in (0, 1))
            weights = noise[sensory][shown] * (TAU / 360)
            attentive = ((weights * (1 - rest)) @ near + (weights * rest) @ far)[index, estimate]
            density = (1 - vector[alpha]) * attentive + vector[alpha] / TAU
            total -= np.log(np.maximum(density, FLOOR)).sum()
        return total

    runs = [
        optimize.minimize(
            cost, _start(likelihood, number), method="Nelder-Mead", bounds=own.bounds.T
        )
        for number in starts
    ]
    return min(runs, key=lambda run: run.fun).x


def _slots(likelihood: Likelihood, name: str) -> list[int]:
    return [i for i, each in enumerate(likelihood.map.parameters) if each.name == name]


def _plausible(parameter: Parameter) -> list[float]:
    low, high = parameter.bounds
    if parameter.kind == "angle" and low * high == 0:
        return sorted((low + high) * np.array([10, 80]) / 180)
    if parameter.logarithmic:
        return [3, 40] if parameter.kind == "width" else [10 * low, high / 10]
    return [low + 0.02 * (high - low), high - 0.02 * (high - low)]


def _start(likelihood: Likelihood, number: int) -> Array:
    """The typical values, and after that random plausible ones."""
    if not number:
        return likelihood.map.typical
    low, high = np.array([_plausible(each) for each in likelihood.map.parameters]).T
    return np.random.default_rng(number).uniform(low, high, len(low))


def pybads(likelihood: Likelihood, number: int) -> Array:
    """One run, on our own likelihood."""
    own, deadline = likelihood.map, time.process_time() + PYBADS_SECONDS
    search = BADS(
        lambda vector: -likelihood(vector.reshape(1, -1))[0],
        _start(likelihood, number),
        *own.bounds,
        *np.array([_plausible(parameter) for parameter in own.parameters], float).T,
        options={
            "display": "off",
            "uncertainty_handling": False,
            "random_seed": number,
            "output_fcn": lambda *progress: time.process_time() > deadline,
        },
    )
    return search.optimize()["x"].ravel()
