"""Other ways to fit, written as a careful NumPy user would. Each returns a parameter vector.

Whatever does not depend on the parameters is computed once, and nothing loops over trials.
"""

import time
from collections.abc import Callable
from itertools import product

import numpy as np
from movingdots.models.likelihood import FLOOR, Likelihood
from pybads import BADS
from scipy import optimize, special

from movingdots.circular import TAU, Array
from movingdots.data.sitting import Sitting
from movingdots.models.bayes import BAYES
from movingdots.models.definition import Model, Parameter

_GRID = np.radians(np.arange(-180, 180))
_SAMPLES = 1000
# With some 40 parameters PyBADS is far slower. Stopping it can only understate our lead.
PYBADS_SECONDS = 60
# The widths cause the local maxima, so the 3 × 3 grid of starts is over those.
_STARTS = [(32, exp, sens, 0.05) for exp, sens in product((5, 15, 40), (4, 10, 25))]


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


def _nelder_mead(attentive: Callable[[float, float, float], Array]) -> Array:
    """Fits BAYES, given the density of each estimate on a trial that is no lapse."""

    def cost(vector: Array) -> float:
        density = (1 - vector[3]) * attentive(*vector[:3]) + vector[3] / TAU
        return -np.log(np.maximum(density, FLOOR)).sum()

    bounds = [parameter.bounds for parameter in BAYES.parameters]
    runs = [optimize.minimize(cost, x, method="Nelder-Mead", bounds=bounds) for x in _STARTS]
    return min(runs, key=lambda run: run.fun).x


def _trials(responses: Sitting) -> tuple[Array, Array, Array]:
    """The directions shown, the index of each trial's, and its estimate as a unit vector."""
    used = responses.fitted()
    shown, index = np.unique(np.radians(responses.direction[used]), return_inverse=True)
    return shown, index, _axes(np.radians(responses.estimate[used]))


def sampled(responses: Sitting, rng: np.random.Generator) -> Array:
    """The paper's recipe: 1,000 fresh posteriors for each direction at each evaluation."""
    shown, index, estimates = _trials(responses)
    by_direction = [estimates[index == each] for each in range(len(shown))]

    def attentive(theta_exp: float, sigma_exp: float, sigma_sens: float) -> Array:
        densities = []
        for direction, own in zip(shown, by_direction, strict=True):
            x = _axes(rng.vonmises(direction, np.radians(sigma_sens) ** -2, _SAMPLES))
            means = _posterior_means(_von_mises(x @ _GRID_AXES.T, sigma_sens), theta_exp, sigma_exp)
            densities.append(_von_mises(own @ means.T, responses.sigma_m).mean(axis=1))
        return np.concatenate(densities)

    return _nelder_mead(attentive)


def on_a_grid(responses: Sitting) -> Array:
    """Sums over measurements and over directions, both in steps of 1°."""
    shown, index, estimates = _trials(responses)
    shown_cosines = _axes(shown) @ _GRID_AXES.T

    def attentive(theta_exp: float, sigma_exp: float, sigma_sens: float) -> Array:
        means = _posterior_means(_von_mises(_GRID_COSINES, sigma_sens), theta_exp, sigma_exp)
        measurements = _von_mises(shown_cosines, sigma_sens) * TAU / len(_GRID)
        motor = _von_mises(estimates @ means.T, responses.sigma_m)
        return np.einsum("tx,tx->t", measurements[index], motor)

    return _nelder_mead(attentive)


def _plausible(parameter: Parameter) -> list[float]:
    if parameter.kind == "angle":
        return sorted(np.sign(parameter.typical) * np.array([10, 80]))
    return [3, 40] if parameter.kind == "width" else [0.02, 0.98]


def pybads(model: Model, responses: Sitting, seed: int) -> Array:
    """One run from the typical values, on our own likelihood."""
    likelihood = Likelihood(model, responses)
    parameters, deadline = likelihood.layout.parameters, time.process_time() + PYBADS_SECONDS
    search = BADS(
        lambda vector: -likelihood(vector.reshape(1, -1))[0],
        likelihood.layout.typical,
        *np.array([parameter.bounds for parameter in parameters], float).T,
        *np.array([_plausible(parameter) for parameter in parameters], float).T,
        options={
            "display": "off",
            "uncertainty_handling": False,
            "random_seed": seed,
            "output_fcn": lambda *progress: time.process_time() > deadline,
        },
    )
    return search.optimize()["x"].ravel()
