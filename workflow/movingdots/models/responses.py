"""All that a fit sees of a person."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from movingdots.circular import Array
from movingdots.models.definition import Model
from movingdots.models.task import Design


@dataclass(frozen=True, eq=False)
class Responses:
    """Low-contrast and no-stimulus trials, and motor noise, in degrees.

    A direction of NaN is a trial with no stimulus; an estimate of NaN is an unseen one.
    """

    direction: Array
    estimate: Array
    sigma_m: float
    design: Design
    simulated: bool = False
    high_contrast_errors: Array = field(default_factory=lambda: np.empty(0))
    """What `sigma_m` was estimated from. Only pooling looks behind the estimate."""

    def used_by(self, model: Model) -> Array:
        """Which trials a model is fitted to."""
        return model.detects | ~(np.isnan(self.direction) | np.isnan(self.estimate))

    def save(self, path: Path) -> None:
        """The same trials always give the same bytes, which is how reruns skip them."""
        record = vars(self) | {"design": vars(self.design)}
        path.write_text(json.dumps(record, default=np.ndarray.tolist), encoding="utf-8")

    @classmethod
    def load(cls, path: Path | str) -> "Responses":
        record = json.loads(Path(path).read_text(encoding="utf-8"))
        design = Design(**{name: tuple(angles) for name, angles in record["design"].items()})
        arrays = {
            name: np.array(record[name], float)
            for name in ("direction", "estimate", "high_contrast_errors")
        }
        return cls(**record | arrays | {"design": design})
