"""The true parameters of simulated people."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from movingdots.circular import Array
from movingdots.models.parameters import SIGMA_M, Parameter

# The means of the first five are the article's; the rest is this project's choice.
MEAN_AND_SD = {
    "theta_exp": (40, 8),
    "sigma_exp": (15, 4),
    "sigma_sens": (10, 3),
    "alpha": (0.06, 0.03),
    "sigma_m": (10, 2),
    "theta_p": (40, 8),
    "theta_n": (-40, 8),
    "pi": (0.5, 0.15),
    "b": (0.35, 0.12),
    "c": (0.08, 0.05),
    "d": (0.85, 0.07),
}
_NARROWEST = 3
_SIGMA_M = replace(SIGMA_M, bounds=(1, 180))
_RATIO = 3  # one SD of a number whose bounds are ratios apart


def _mean_and_sd(parameter: Parameter) -> tuple[float, float]:
    """A parameter with no entry varies about its typical value as its kind does."""
    low, high = parameter.bounds
    usual = parameter.typical, {"angle": 8, "width": 3}.get(parameter.kind, 0.15 * (high - low))
    mean, sd = MEAN_AND_SD.get(parameter.name, usual)
    # A user's parameter may share no more than a name with one of ours.
    mean, sd = (mean, sd) if low <= mean <= high else usual
    return mean, min(sd, (high - low) / 4)


def draw_value(
    parameter: Parameter,
    rng: np.random.Generator,
    spread: float = 1,
    trait: float = 0,
    correlation: float = 0,
) -> float:
    """A normal draw, redrawn while out of bounds, that correlates with a z-scored trait."""
    mean, sd = _mean_and_sd(parameter)
    low, high = parameter.bounds
    if parameter.kind == "width" and mean > _NARROWEST:
        low = max(low, _NARROWEST)
    by_ratios = _by_ratios(parameter)
    while True:
        deviation = correlation * trait + np.sqrt(1 - correlation**2) * rng.normal()
        value = (
            mean * _RATIO ** (spread * deviation) if by_ratios else mean + spread * sd * deviation
        )
        if low <= value <= high:
            return float(value)


def draw_person(
    parameters: Mapping[str, Parameter],
    rng: np.random.Generator,
    spread: float = 1,
) -> dict[str, float]:
    """True values of these parameters and of σ_m, with SDs multiplied by `spread`."""
    return {
        name: draw_value(p, rng, spread) for name, p in {**parameters, "sigma_m": _SIGMA_M}.items()
    }


def _by_ratios(parameter: Parameter) -> bool:
    return parameter.kind == "number" and parameter.logarithmic


def z_score(parameter: Parameter, values: Any) -> Any:
    """Of true values, in the population that they are drawn from."""
    mean, sd = _mean_and_sd(parameter)
    return np.log(values / mean) / np.log(_RATIO) if _by_ratios(parameter) else (values - mean) / sd


def shifted(parameter: Parameter, value: float, sds: float) -> float:
    """A true value, moved by so many of the population's SDs."""
    moved = (
        value * _RATIO**sds if _by_ratios(parameter) else value + sds * _mean_and_sd(parameter)[1]
    )
    return float(np.clip(moved, *parameter.bounds))


def second_visit(
    parameters: Mapping[str, Parameter],
    first: Mapping[str, float],
    reliability: float,
    rng: np.random.Generator,
) -> dict[str, float]:
    """The same person's true values on another day, from the same population."""
    return {
        name: draw_value(p, rng, trait=z_score(p, first[name]), correlation=reliability)
        for name, p in {**parameters, "sigma_m": _SIGMA_M}.items()
    }


def linked_trait(
    parameter: Parameter, values: Array, correlation: float, rng: np.random.Generator
) -> Array:
    """Z-scores of a trait that correlates with these true values of a parameter."""
    noise = rng.normal(size=values.shape)
    return correlation * z_score(parameter, values) + np.sqrt(1 - correlation**2) * noise
