"""A model applied to some trials of a sitting, which likelihoods and predictions share."""

from typing import Any

import numpy as np

from movingdots.circular import TAU, Array
from movingdots.data.sitting import Sitting
from movingdots.errors import InputError
from movingdots.likelihood import series
from movingdots.likelihood.parameter_map import ParameterMap
from movingdots.likelihood.resolution import Resolution
from movingdots.likelihood.stimuli import Stimuli
from movingdots.models.definition import Model
from movingdots.models.distributions import Distribution
from movingdots.models.expansion import absorbs_motor_noise
from movingdots.models.parameters import SIGMA_M
from movingdots.models.trials import Trials

# A free σ_m is resolved as the next width down on a ladder with this ratio.
_RUNG = 1.4


class Evaluation:
    def __init__(
        self,
        model: Model,
        sitting: Sitting,
        rows: Array,
        uncertain_motor: bool = False,
        fold: bool = True,
    ) -> None:
        self.model, self.stimuli = model, Stimuli(model, sitting, rows, fold)
        measured = sitting.sigma_m is not None
        self._absorbed = absorbs_motor_noise(model, measured)
        self.map = ParameterMap(
            model, self.stimuli, self._absorbed or (measured and not uncertain_motor)
        )
        self._sigma_m = np.array([[(sitting.sigma_m or np.nan) * TAU / sitting.design.period]])
        self._resolutions: dict[tuple[float, int], Resolution] = {}

    def split(self, vectors: Array) -> tuple[dict[str, Any], Array]:
        """The values that the model's function takes, and the motor noise."""
        values: dict[str, Any] = self.map.values(vectors)
        if self._absorbed and (name := self.model.absorbs_motor_noise):
            return values | {name: None}, values[name]
        return values, values.pop(SIGMA_M.name, self._sigma_m)

    def rungs(self, sigma_m: Array) -> Array:
        """The motor noise that each setting is resolved for."""
        if sigma_m is self._sigma_m:
            return sigma_m[0]
        return _RUNG ** np.floor(np.log(sigma_m.min(axis=1)) / np.log(_RUNG))

    def resolution(self, rung: float, refinement: int) -> Resolution:
        if (rung, refinement) not in self._resolutions:
            self._resolutions[rung, refinement] = Resolution.of(
                self.stimuli, rung, refinement, self.model.uniform_lapses
            )
        return self._resolutions[rung, refinement]

    def moments(self, percept: Distribution, sigma_m: Array, resolution: Resolution) -> Array:
        """Of the estimate, as (setting, stimulus, k)."""
        known, count = sigma_m is self._sigma_m, len(resolution.k)
        motor = resolution.motor if known else series.bell(sigma_m, count)
        return np.ascontiguousarray(series.moments(percept, resolution) * motor, complex)

    def setting(self, vector: Array) -> str:
        return ", ".join(f"{name} = {value:.4g}" for name, value in self.map.named(vector).items())

    def given_density(self, vectors: Array, trials: Trials) -> Array:
        """What a model that gives a density says of the rows, as (setting, row)."""
        given = self.model.function(trials, **self.map.values(vectors))
        try:
            density = np.broadcast_to(given, (len(vectors), len(trials)))[:, self.stimuli.of_row]
        except ValueError:
            raise InputError(
                f"The model {self.model.name} returned the shape {given.shape} for "
                f"{len(vectors)} setting(s) and {len(trials)} trials. Return a density for each."
            ) from None
        if not (valid := (density >= 0) & (density < np.inf)).all():
            setting, row = np.argwhere(~valid)[0]
            value = density[setting, row]
            raise InputError(
                f"The model {self.model.name} gives a density of {value:.3g} "
                f"({'negative' if value < 0 else 'NaN or infinite'}) on trial "
                f"{self.stimuli.of_row[row] + 1} at {self.setting(vectors[setting])}. Correct the "
                "formula or narrow the bounds. A trial with no previous one has NaN for it."
            )
        return density
