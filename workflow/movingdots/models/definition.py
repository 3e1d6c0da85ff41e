"""The form in which a model is written."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from movingdots.circular import Array
from movingdots.data.sitting import Design
from movingdots.models.task import Task

Values = Mapping[str, Array]
"""Parameter values, angles in radians, with the axes (setting, stimulus or 1, 1)."""

WIDTH_BOUNDS = (1, 180)
# Beyond these log odds, 1 − share has too few digits for a numerical gradient.
MAX_LOG_ODDS = 25


@dataclass(frozen=True)
class Parameter:
    """A free parameter. Bounds and the typical value are in degrees, if not a share."""

    name: str
    kind: Literal["angle", "width", "share"]
    bounds: tuple[float, float]
    typical: float
    symbol: str
    per_distance: Callable[[float], bool] | None = None
    """If given, there is one value for each absolute direction that passes this test."""
    by_log_odds: bool = False
    """For a share that acts through its log odds, so that 1e-9 is not yet 0."""


def angle(name: str, symbol: str, bounds: tuple[float, float], typical: float) -> Parameter:
    return Parameter(name, "angle", bounds, typical, symbol)


def width(name: str, symbol: str, typical: float) -> Parameter:
    return Parameter(name, "width", WIDTH_BOUNDS, typical, symbol)


def share(name: str, symbol: str, typical: float) -> Parameter:
    return Parameter(name, "share", (0, 1), typical, symbol)


def from_log_odds(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-np.clip(log_odds, -200, 200)))


SIGMA_M = width("sigma_m", r"\sigma_m", 10)
"""Motor noise, which is estimated apart from any model."""


@dataclass(frozen=True)
class Nesting:
    """Another model, and how to write its parameters as this one's."""

    model: "Model"
    embed: Callable[[Values, Task], Values]
    """Returns the parameters that the other model lacks or names otherwise."""
    everywhere: bool = False
    """Whether such a form gets a global search, or starts only from the best fit so far."""

    def translate(self, values: Values, task: Task) -> Values:
        return {**values, **self.embed(values, task)}


@dataclass(frozen=True)
class Model:
    name: str
    parameters: tuple[Parameter, ...]
    percept: Callable[[Values, Task], Array]
    """The moments of the reported direction before motor noise, for each stimulus.

    In a model of detection they sum over seen trials only, so moment 0 is p(seen).
    """
    detects: bool = False
    """Whether unseen and no-stimulus trials are fitted too."""
    mirror_symmetric: bool = False
    """Whether negating direction and estimate changes nothing, which halves the work."""
    uniform_lapses: bool = False
    """If so, no trial is very unlikely at an optimum, and the search can be rougher."""
    contains: Nesting | None = None
    rugged: bool = False
    """Whether scattered responses give it so many maxima that it needs more starts."""
    searched_as: tuple[Nesting, ...] = ()
    """Forms of the model, or parts of it, in which some maxima are easier to find."""
    if_scattered: tuple[Nesting, ...] = ()
    """Further forms, whose maxima suit only responses that the contained model finds scattered."""
    canonical: Callable[[dict[str, float]], dict[str, float]] = dict
    """Chooses among settings that have the same likelihood."""
    unsupported: Callable[[Design], str | None] = lambda design: None
    """Says why the model makes no sense for a design."""

    def flips(self, directions: Array) -> Array:
        """−1 for each direction that its mirror image can stand for, and otherwise 1."""
        return 1 - 2 * (self.mirror_symmetric & (directions < 0))

    def form(
        self,
        rewrite: Callable[[Values], Values],
        without: set[str],
        *extra: Parameter,
        everywhere: bool = False,
    ) -> Nesting:
        """The model in other parameters, which `rewrite` turns into its own."""
        rewritten = replace(
            self,
            parameters=(*(p for p in self.parameters if p.name not in without), *extra),
            percept=lambda p, task: self.percept(rewrite(p), task),
            canonical=dict,
        )
        return Nesting(rewritten, lambda p, task: rewrite(p), everywhere)

    def contained(self, design: Design) -> "Model | None":
        """The largest model within this one that makes sense for the design."""
        if self.contains is None:
            return None
        smaller = self.contains.model
        return smaller.contained(design) if smaller.unsupported(design) else smaller
