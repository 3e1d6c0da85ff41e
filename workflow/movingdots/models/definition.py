"""The form in which a model is written."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from movingdots.circular import Array
from movingdots.data.sitting import Design
from movingdots.models.parameters import Parameter
from movingdots.models.priors import Prior
from movingdots.models.trials import Trials

Values = Mapping[str, Array]
"""Parameter values as (setting, trial or 1), with angles in radians on the full circle."""


class Nesting(NamedTuple):
    """A smaller model, and how to write its parameters as the larger one's."""

    model: Model
    embed: Callable[[Values, Trials], Values]
    """Returns the parameters that the smaller model lacks or names otherwise."""


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    parameters: tuple[Parameter, ...]
    function: Callable[..., Any]
    """From the trials and each parameter, the `Distribution` of the percept before motor noise."""
    description: str = ""
    citation: str = ""
    gives_density: bool = False
    """Whether `function` instead gives each estimate's density, with nothing to be added."""
    prior: Callable[[Values, Trials], Prior] | None = None
    detects: bool = False
    """Whether unseen and no-stimulus trials are fitted too."""
    looks_back: bool = False
    """Whether two trials with the same stimulus can differ, through what came before them."""
    on_screen: bool = False
    """Whether its angles are those on the screen, before the reference is subtracted."""
    absorbs_motor_noise: str | None = None
    """A width that stands for motor noise too, where no data could tell the two apart."""
    contains: Nesting | None = None
    canonical: Callable[[dict[str, float]], dict[str, float]] = dict
    """Chooses among settings that have the same likelihood."""
    needs: Callable[[Design], str | None] = lambda design: None
    """Says why the model makes no sense for a design."""

    # These only guide the numerics, and must be true of the model.
    mirror_symmetric: bool = False
    """Whether negating direction and estimate changes nothing, which halves the work."""
    uniform_lapses: bool = True
    """If so, no trial is very unlikely at an optimum, and the search can be rougher."""
    rugged: bool = False
    """Whether it can have so many maxima that it needs more starts."""
    ridges: Literal["cancellation", "log odds", "thresholds"] | None = None
    """How `fitting/` straightens the ridges on which some of its maxima lie."""

    in_paper: bool = False
    source: Path | None = None
    """The user's file that defines it."""
    constraints: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The config's `parameters`."""

    def __repr__(self) -> str:
        return f"<model {self.name}({', '.join(p.name for p in self.parameters)})>"

    def unsupported(self, design: Design) -> str | None:
        """Why it cannot be fitted to this design, if it cannot."""
        if not design.directions and any(p.per_distance for p in self.parameters):
            return "it needs a small set of directions"
        return self.needs(design)

    def contained(self, design: Design) -> Model | None:
        """The largest model within this one that makes sense for the design."""
        if self.contains is None:
            return None
        smaller = self.contains.model
        return smaller.contained(design) if smaller.unsupported(design) else smaller


def observer(*parameters: Parameter, **facts: Any) -> Callable[[Callable[..., Any]], Model]:
    """Makes a model of a function, whose name and docstring become the model's."""

    def define(function: Callable[..., Any]) -> Model:
        summary = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
        return Model(function.__name__, parameters, function, summary, **facts)

    return define
