"""A model's parameters as a cohort has them: by direction, by level, fixed or bounded anew."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from movingdots.data.sitting import Design
from movingdots.errors import InputError
from movingdots.models.definition import Model
from movingdots.models.parameters import SIGMA_M, Parameter, why_not_bounds


class Slot(NamedTuple):
    """One value of a parameter."""

    name: str
    """As users see it, such as a_16 or sigma_sens[0.06]."""
    parameter: Parameter
    """With the bounds that hold in this cohort."""
    distance: float | None
    column: str | None
    level: str | None
    fixed: float | None
    entries: tuple[str, ...]
    """The keys of the config's `parameters` that bear on it."""


def _bounded(parameter: Parameter, name: str, entry: Mapping[str, Any], period: float) -> Parameter:
    low, high = (
        math.copysign(period / 2, bound) if math.isinf(bound) else float(bound)
        for bound in entry.get("bounds", parameter.bounds)
    )
    typical = parameter.typical * (period / 360 if parameter.unit else 1)
    if not low <= typical <= high:
        typical = (low + high) / 2
    bounded = replace(parameter, bounds=(low, high), typical=typical)
    if problem := why_not_bounds(bounded):
        raise InputError(f"The config's 'parameters.{name}.bounds' are wrong: {problem}.")
    if not low <= entry.get("fixed", low) <= high:
        raise InputError(
            f"The config's 'parameters.{name}.fixed' is {entry['fixed']:g}, outside the bounds of "
            f"{low:g} to {high:g}. Change it, or widen 'bounds'."
        )
    return bounded


def _slots_of(parameter: Parameter, model: Model, design: Design) -> Iterator[Slot]:
    def entry(*names: str) -> dict[str, Any]:
        """A more specific name overrides."""
        return {k: v for name in names for k, v in model.constraints.get(name, {}).items()}

    stems: dict[str, float | None] = {parameter.name: None}
    if wanted := parameter.per_distance:
        distances = sorted(set(map(abs, design.directions)))
        stems = {f"{parameter.name}_{d:g}": d for d in distances if wanted(d, design.period)}
    for stem, distance in stems.items():
        column = entry(parameter.name, stem).get("by")
        if column and column not in design.levels:
            raise InputError(
                f"The config gives {stem!r} by {column!r}, but the trials were read without the "
                "levels of such a column."
            )
        for level in design.levels[column] if column else [None]:
            name = stem if level is None else f"{stem}[{level}]"
            own = entry(parameter.name, stem, name)
            entries = tuple(n for n in (parameter.name, stem, name) if n in model.constraints)
            bounded = _bounded(parameter, entries[-1] if entries else name, own, design.period)
            yield Slot(name, bounded, distance, column, level, own.get("fixed"), entries)


def absorbs_motor_noise(model: Model, motor_known: bool) -> bool:
    if motor_known or not model.absorbs_motor_noise or SIGMA_M.name in model.constraints:
        return False
    return not {"by", "fixed"} & set(model.constraints.get(model.absorbs_motor_noise, ()))


def slots(model: Model, design: Design, motor_known: bool = True) -> list[Slot]:
    """Motor noise comes last, if high-contrast trials do not give it or the config sets it."""
    fits_motor = not motor_known or SIGMA_M.name in model.constraints
    if model.gives_density or absorbs_motor_noise(model, motor_known):
        fits_motor = False
    parameters = (*model.parameters, *[SIGMA_M] * fits_motor)
    return [slot for parameter in parameters for slot in _slots_of(parameter, model, design)]


def free_parameters(model: Model, design: Design, motor_known: bool = True) -> dict[str, Parameter]:
    """By the names that users see, which are the same for a whole cohort."""
    return {s.name: s.parameter for s in slots(model, design, motor_known) if s.fixed is None}


def parameter_named(name: str, models: Iterable[Model] | Mapping[str, Model]) -> Parameter:
    """The parameter behind a name such as a_16 or sigma_sens[0.06], from the first model with it.

    The result is named with its direction, and without its level.
    """
    stem = name.partition("[")[0]
    models = models.values() if isinstance(models, Mapping) else models
    for parameter in [*(p for model in models for p in model.parameters), SIGMA_M]:
        if re.fullmatch(parameter.name + r"(_[\d.]+)?" * bool(parameter.per_distance), stem):
            distance = stem.removeprefix(parameter.name).lstrip("_")
            return parameter.named(stem, parameter.meaning + f" at ±{distance}°" * bool(distance))
    raise KeyError(name)
