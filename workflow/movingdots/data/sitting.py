"""One person's trials at one visit, which is all that a model sees of them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from movingdots.circular import Array, wrap

Key = tuple[str, ...]
"""Names a sitting: a participant, then a visit if the cohort has visits."""


@dataclass(frozen=True)
class Design:
    """What a cohort's sittings share. Angles are in the user's degrees."""

    directions: tuple[float, ...]
    """Those shown at low contrast; empty if they are continuous."""
    frequent: tuple[float, ...]
    period: float = 360
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Of each column that a parameter is given `by`, in order and as the file spells them."""


@dataclass(frozen=True, eq=False)
class Sitting:
    """Every trial in order. Angles are degrees from the reference, within half a period of it."""

    direction: Array
    """NaN with no stimulus."""
    estimate: Array
    """NaN unless it was given in time."""
    detected: Array
    """1 for DOTS, 0 for NO DOTS and NaN for no answer. All 1 if the task does not ask."""
    scored: Array
    """Whether a model may be fitted to the trial: after the burn-in, and not at high contrast."""
    high_contrast: Array
    reference: Array
    sigma_m: float | None
    """Motor noise from the high-contrast trials. With None, each model fits its own."""
    design: Design
    simulated: bool = False
    columns: Mapping[str, Array] = field(default_factory=dict)
    """The user's own columns, by their names, as text. A missing cell is empty."""
    model_settings: Mapping[str, Any] = field(default_factory=dict)
    """The config's `parameters` and `model_files`, for a notebook's fits. They are not saved."""

    @classmethod
    def of(
        cls,
        direction: Array,
        estimate: Array,
        sigma_m: float | None,
        design: Design,
        simulated: bool = False,
        high_contrast_errors: Array | tuple[()] = (),
    ) -> Sitting:
        """From scored trials alone, where no estimate means NO DOTS.

        High-contrast trials with these errors follow them.
        """
        estimate = np.append(estimate, high_contrast_errors)
        high = np.arange(len(estimate)) >= len(direction)
        direction = np.append(direction, np.zeros(high.sum()))
        detected, reference = 1.0 - np.isnan(estimate), np.zeros(len(estimate))
        return cls(
            direction, estimate, detected, ~high, high, reference, sigma_m, design, simulated
        )

    @property
    def seen(self) -> Array:
        return ~np.isnan(self.estimate) & (self.detected == 1)

    @property
    def error(self) -> Array:
        return wrap(self.estimate - self.direction, self.design.period)

    @property
    def high_contrast_errors(self) -> Array:
        """What `sigma_m` was estimated from."""
        return self.error[self.high_contrast & self.seen]

    def fitted(self, detects: bool = False) -> Array:
        """The trials that a model is fitted to, which are more if it explains detection."""
        if detects:
            return self.scored & ~np.isnan(self.detected)
        return self.scored & self.seen & ~np.isnan(self.direction)

    def first(self, count: int) -> Sitting:
        """Cut short after so many trials."""
        arrays: dict[str, Any] = {
            name: value[:count]
            for name, value in vars(self).items()
            if isinstance(value, np.ndarray)
        }
        columns = {name: cells[:count] for name, cells in self.columns.items()}
        return replace(self, columns=columns, **arrays)

    def save(self, path: Path) -> None:
        """The same trials always give the same bytes, which is how reruns skip them."""
        record = vars(self) | {"design": vars(self.design)}
        del record["model_settings"]
        path.write_text(json.dumps(record, default=np.ndarray.tolist), encoding="utf-8")

    @classmethod
    def load(cls, path: Path | str) -> Sitting:
        record = json.loads(Path(path).read_text(encoding="utf-8"))
        design = record["design"]
        record["design"] = Design(
            tuple(design["directions"]),
            tuple(design["frequent"]),
            design["period"],
            {column: tuple(levels) for column, levels in design["levels"].items()},
        )
        record["columns"] = {
            name: np.array(cells, object) for name, cells in record["columns"].items()
        }
        arrays = {name: np.array(each) for name, each in record.items() if isinstance(each, list)}
        return cls(**record | arrays)
