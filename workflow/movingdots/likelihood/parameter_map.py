"""A model's free parameters as a flat vector, for one sitting."""

from collections.abc import Mapping

import numpy as np

from movingdots.circular import TAU, Array
from movingdots.errors import InputError
from movingdots.likelihood.stimuli import Stimuli
from movingdots.models.definition import Model, Values
from movingdots.models.expansion import Slot, slots
from movingdots.models.parameters import SIGMA_M


def _applies(slot: Slot, stimuli: Stimuli) -> Array:
    sitting, rows = stimuli.sitting, stimuli.trials.rows
    applies = np.ones(len(rows), bool)
    if slot.distance is not None:
        applies &= np.abs(sitting.direction[rows]) == slot.distance
    if slot.column is not None:
        applies &= sitting.columns[slot.column][rows] == slot.level
    return applies


class ParameterMap:
    """Maps vectors in users' units to a model's `Values`.

    This is where the parameters' degrees become radians.
    """

    def __init__(self, model: Model, stimuli: Stimuli, motor_known: bool) -> None:
        self.model, self.trials = model, stimuli.trials
        every = slots(model, stimuli.sitting.design, motor_known)
        self.slots = [slot for slot in every if slot.fixed is None]
        held = [slot for slot in every if slot.fixed is not None]
        self.fixed = {slot.name: float(slot.fixed) for slot in every if slot.fixed is not None}
        self.order = [slot.name for slot in every]
        self.names = [slot.name for slot in self.slots]
        self.parameters = [slot.parameter for slot in self.slots]
        self.typical = np.array([parameter.typical for parameter in self.parameters], float)
        self.bounds = np.array([parameter.bounds for parameter in self.parameters], float).T

        every, radian = [*self.slots, *held], TAU / stimuli.sitting.design.period
        scales = np.array([radian if slot.parameter.unit else 1 for slot in every])
        self._to_radians = scales[: len(self.slots)]
        # The last constant is for stimuli at which a parameter has no effect.
        self._constants = np.append(list(self.fixed.values()) * scales[len(self.slots) :], 0.5)
        applies = np.array([_applies(slot, stimuli) for slot in every])
        self._columns: dict[str, Array] = {}
        for name in dict.fromkeys(
            p.name for p in (*model.parameters, *(s.parameter for s in every))
        ):
            own = applies & np.array([slot.parameter.name == name for slot in every])[:, None]
            columns = np.where(own.any(axis=0), own.argmax(axis=0), -1)
            self._columns[name] = columns if np.ptp(columns) else columns[:1]
        self.affects = applies[: len(self.slots)]
        """Whether each parameter bears on each stimulus."""
        self.informed = np.asarray(self.affects[:, stimuli.of_row].any(axis=1))
        """False for a parameter whose direction or level the sitting lacks."""

    @property
    def k(self) -> int:
        """A level that this sitting never had is no parameter of its model."""
        lacking = [slot.column is not None for slot in self.slots] & ~self.informed
        return len(self.slots) - int(lacking.sum())

    def vector(self, named: Mapping[str, float]) -> Array:
        """Parameters by name as a vector. NaN is allowed only where it has no effect."""
        if not set(self.names) <= set(named) <= {*self.order, SIGMA_M.name}:
            raise InputError(
                f"{self.model.name} takes {', '.join(self.names)}, not {', '.join(named)}."
            )
        vector = np.array([named[name] for name in self.names], float)
        return np.where(self.informed | ~np.isnan(vector), vector, self.typical)

    def named(self, vector: Array) -> dict[str, float]:
        """The fixed ones too."""
        values = self.fixed | dict(zip(self.names, vector.tolist(), strict=True))
        named = {name: values[name] for name in self.order}
        twin = self.model.canonical(named)
        # An equivalent setting is no use if the config has constrained what it changes.
        changed = {name.partition("[")[0] for name in named if twin[name] != named[name]}
        return named if changed & set(self.model.constraints) else twin

    def values(self, vectors: Array) -> dict[str, Array]:
        padded = np.empty((len(vectors), len(self.names) + len(self._constants)))
        padded[:, : len(self.names)] = vectors * self._to_radians
        padded[:, len(self.names) :] = self._constants
        return {name: padded[:, columns] for name, columns in self._columns.items()}

    def flatten(self, values: Values) -> Array:
        """The inverse of `values`, for one setting, as near as the bounds allow."""
        padded = np.append(self.typical * self._to_radians, self._constants)
        for name, columns in self._columns.items():
            places, own = np.broadcast_arrays(columns, values[name].ravel())
            padded[places] = own
        return (padded[: len(self.names)] / self._to_radians).clip(*self.bounds)
