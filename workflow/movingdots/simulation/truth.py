"""The true parameters of simulated people."""

from collections.abc import Mapping

import numpy as np

from movingdots.circular import Array
from movingdots.models.definition import SIGMA_M, Parameter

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


def _mean_and_sd(parameter: Parameter) -> tuple[float, float]:
    """A parameter with no entry varies about its typical value as its kind does."""
    spread = {"angle": 8, "width": 3, "share": 0.15}[parameter.kind]
    return MEAN_AND_SD.get(parameter.name, (parameter.typical, spread))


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
    low = _NARROWEST if parameter.kind == "width" else low
    while True:
        deviation = correlation * trait + np.sqrt(1 - correlation**2) * rng.normal()
        if low <= (value := mean + spread * sd * deviation) <= high:
            return float(value)


def draw_person(
    parameters: Mapping[str, Parameter],
    rng: np.random.Generator,
    spread: float = 1,
) -> dict[str, float]:
    """True values of these parameters and of σ_m, with SDs multiplied by `spread`."""
    return {
        name: draw_value(p, rng, spread) for name, p in {**parameters, "sigma_m": SIGMA_M}.items()
    }


def linked_trait(name: str, values: Array, correlation: float, rng: np.random.Generator) -> Array:
    """Z-scores of a trait that correlates with these true values of a parameter."""
    mean, sd = MEAN_AND_SD[name]
    return correlation * (values - mean) / sd + np.sqrt(1 - correlation**2) * rng.normal(
        size=values.shape
    )
