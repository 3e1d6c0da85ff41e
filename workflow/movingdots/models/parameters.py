"""How a parameter is declared, and those that several models share."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

HALF_PERIOD = math.inf
"""As a bound, stands for 180° with directions and 90° with orientations."""
NARROWEST = 0.25
"""In degrees. No integral is made fine enough for a width below this."""

_GREEK = "alpha beta gamma delta epsilon eta theta kappa lambda mu pi rho sigma tau phi omega"


@dataclass(frozen=True)
class Parameter:
    """Bounds and the typical value are in the user's degrees, for an angle or a width."""

    kind: Literal["angle", "width", "proportion", "number"]
    bounds: tuple[float, float]
    typical: float
    name: str = ""
    meaning: str = ""
    logarithmic: bool = False
    """Whether ratios of it matter, and not differences."""
    by_log_odds: bool = False
    """For a proportion that acts through its log odds, so that 1e-9 is not yet 0."""
    per_distance: Callable[[float, float], bool] | None = None
    """If given, there is a value for each absolute direction that passes, given the period."""
    of_prior: bool = False
    flat_at: Literal["lowest", "highest"] | None = None
    """The bound at which it makes the prior flat, if there is one."""

    @property
    def unit(self) -> str:
        return "°" if self.kind in ("angle", "width") else ""

    @property
    def symbol(self) -> str:
        """In TeX, such as \\sigma_{sens}."""
        head, _, tail = self.name.partition("_")
        if head in _GREEK.split() or len(head) == 1:
            letter = head if len(head) == 1 else f"\\{head}"
            return letter + (f"_{{{tail.replace('_', ',')}}}" if tail else "")
        return r"\mathrm{" + self.name.replace("_", r"\ ") + "}"

    def named(self, name: str, meaning: str) -> Parameter:
        return replace(self, name=name, meaning=meaning)


def angle(lowest: float = -HALF_PERIOD, highest: float = HALF_PERIOD) -> Parameter:
    """An angle between these bounds, in degrees."""
    middle = (max(lowest, -180) + min(highest, 180)) / 2
    return Parameter("angle", (lowest, highest), middle)


def width(lowest: float = 1, highest: float = HALF_PERIOD) -> Parameter:
    """The σ of a von Mises density, between these bounds in degrees."""
    return Parameter("width", (lowest, highest), 10, logarithmic=True)


def proportion(lowest: float = 0, highest: float = 1) -> Parameter:
    """A probability or a weight."""
    return Parameter("proportion", (lowest, highest), lowest + 0.1 * (highest - lowest))


def number(lowest: float, highest: float) -> Parameter:
    """Any other quantity. Positive bounds that span a factor of 100 are searched by ratios."""
    logarithmic = 0 < 100 * lowest <= highest
    middle = math.sqrt(lowest * highest) if logarithmic else (lowest + highest) / 2
    return Parameter("number", (lowest, highest), middle, logarithmic=logarithmic)


def why_not_bounds(parameter: Parameter) -> str | None:
    """Says what is wrong with its bounds, if anything is."""
    lowest, highest = parameter.bounds
    if not lowest < highest:
        return "the lowest must be below the highest"
    if parameter.kind == "proportion" and not 0 <= lowest < highest <= 1:
        return "a proportion lies between 0 and 1"
    if parameter.kind == "width" and lowest < NARROWEST:
        return f"a width is at least {NARROWEST}°"
    if parameter.logarithmic and lowest <= 0:
        return "it must stay above 0"
    if parameter.kind == "number" and not math.isfinite(highest - lowest):
        return "they must be finite"
    return None


THETA_EXP = replace(angle(0), typical=40, of_prior=True).named(
    "theta_exp", "the distance of the prior's modes from the reference"
)
SIGMA_EXP = replace(width(), typical=15, of_prior=True, flat_at="highest").named(
    "sigma_exp", "the width of the prior"
)
SIGMA_SENS = width().named("sigma_sens", "sensory noise")
ALPHA = replace(proportion(), typical=0.06).named("alpha", "the lapse rate")
SIGMA_M = width().named("sigma_m", "motor noise")
