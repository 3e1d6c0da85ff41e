"""A model's parameters as a flat vector, for a given design."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from movingdots.circular import Array
from movingdots.data.sitting import Design
from movingdots.models.definition import Model, Parameter, Values
from movingdots.models.task import GLANCE, ROUGH, Task


def expand(model: Model, design: Design) -> dict[str, tuple[Parameter, float | None]]:
    """Each free parameter by its public name, with the absolute direction it is for."""
    expanded: dict[str, tuple[Parameter, float | None]] = {}
    for parameter in model.parameters:
        if parameter.per_distance is None:
            expanded[parameter.name] = parameter, None
            continue
        for distance in filter(parameter.per_distance, sorted(set(map(abs, design.directions)))):
            expanded[f"{parameter.name}_{distance:g}"] = parameter, distance
    return expanded


class Layout:
    """Maps vectors in users' units to a model's `Values`, for a list of stimuli.

    This is where the models' degrees become radians.
    """

    def __init__(self, model: Model, design: Design, stimuli: Array, sigma_m: float) -> None:
        self.model = model
        self.task = Task(np.radians(stimuli), np.radians(design.frequent), np.radians(sigma_m))
        glance, rough = (1e-3, 1e-6) if model.uniform_lapses else (1e-9, 1e-12)
        self._tasks = {
            GLANCE: replace(self.task, refinement=0.6, negligible=glance),
            ROUGH: replace(self.task, negligible=rough),
            1: self.task,
        }
        expanded = expand(model, design)
        self.names = list(expanded)
        self.parameters = [parameter for parameter, _ in expanded.values()]
        self.typical = np.array([parameter.typical for parameter in self.parameters], float)
        self._to_radians = np.array(
            [1 if parameter.kind == "share" else np.pi / 180 for parameter in self.parameters]
        )
        column = {(p.name, distance): i for i, (p, distance) in enumerate(expanded.values())}
        # Column −1 is a constant, for stimuli at which a parameter has no effect.
        self._columns = {
            p.name: np.array(
                [column.get((p.name, abs(s)), -1) for s in stimuli.tolist()]
                if p.per_distance
                else [column[p.name, None]]
            )
            for p in model.parameters
        }
        self.affects = np.array(
            [
                np.broadcast_to(self._columns[p.name] == i, stimuli.shape)
                for i, p in enumerate(self.parameters)
            ]
        )
        """Whether each parameter bears on each stimulus."""
        self.informed = self.affects.any(axis=1)
        """False for a parameter whose direction is not among the stimuli."""

    def vector(self, named: Mapping[str, float]) -> Array:
        """Parameters by name as a vector. NaN is allowed only where it has no effect."""
        if set(named) != set(self.names):
            raise ValueError(f"{self.model.name} takes {self.names}, not {list(named)}")
        vector = np.array([named[name] for name in self.names], float)
        return np.where(self.informed, vector, self.typical)

    def named(self, vector: Array) -> dict[str, float]:
        return self.model.canonical(dict(zip(self.names, vector.tolist(), strict=True)))

    def values(self, vectors: Array) -> Values:
        padded = np.full((len(vectors), len(self.names) + 1, 1), 0.5)
        padded[:, :-1, 0] = vectors * self._to_radians
        return {name: padded[:, columns] for name, columns in self._columns.items()}

    def flatten(self, values: Values) -> Array:
        """The inverse of `values`, for one setting."""
        padded = np.append(self.typical * self._to_radians, 0)
        for name, columns in self._columns.items():
            padded[columns] = values[name].ravel()
        return padded[:-1] / self._to_radians

    def percept(self, vectors: Array, refinement: int = 1) -> Array:
        """The model's moments before motor noise, as (setting, stimulus, k)."""
        if refinement not in self._tasks:
            self._tasks[refinement] = replace(self.task, refinement=refinement)
        return np.ascontiguousarray(
            self.model.percept(self.values(vectors), self._tasks[refinement])
        )
