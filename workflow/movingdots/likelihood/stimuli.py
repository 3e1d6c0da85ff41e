"""Groups the trials that a model cannot tell apart, so that each group is computed once."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from movingdots.circular import Array, wrap
from movingdots.data.sitting import Sitting
from movingdots.models.definition import Model
from movingdots.models.trials import Trials

# With more groups than this, a series for each costs more than an integral for each trial.
_MOST_GROUPS = 600


class Stimuli:
    """The distinct stimuli among some rows of a sitting.

    They are sorted by the levels of the columns that parameters are given by, so that the
    stimuli that meet one observer lie together.
    """

    def __init__(self, model: Model, sitting: Sitting, rows: Array, fold: bool = True) -> None:
        """If it may `fold`, a direction stands for its mirror image, where the model allows."""
        period, reference = sitting.design.period, sitting.reference * model.on_screen
        flip = np.where(fold & model.mirror_symmetric & (sitting.direction < 0), -1, 1)
        direction, estimate = flip * sitting.direction, flip * sitting.estimate
        if model.on_screen:
            direction, estimate = (wrap(a + reference, period) for a in (direction, estimate))
        self.sitting = replace(sitting, direction=direction, estimate=estimate)
        """With its angles as the model takes them."""

        columns = sorted({entry["by"] for entry in model.constraints.values() if "by" in entry})
        levels = [
            np.unique(sitting.columns[column][rows].astype(str), return_inverse=True)[1]
            for column in columns
            if column in sitting.columns
        ]
        angles = np.nan_to_num([reference[rows], direction[rows]], nan=2 * period)
        keys = np.column_stack([*levels, *angles])
        _, first, self.of_row = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        self.pointwise = (
            model.looks_back or not sitting.design.directions or len(first) > _MOST_GROUPS
        )
        """Whether each trial is a stimulus of its own."""
        if model.gives_density:
            self.trials, self.of_row = Trials(self.sitting, np.arange(len(direction))), rows
            return
        if self.pointwise:
            first = np.argsort(self.of_row, kind="stable")
            self.of_row = np.argsort(first)
        self.trials = Trials(self.sitting, rows[first])

    def __len__(self) -> int:
        return len(self.trials)

    @cached_property
    def _directions(self) -> tuple[Array, Array]:
        return np.unique(self.trials.direction, return_inverse=True)

    @property
    def directions(self) -> Array:
        """The distinct ones, in radians. NaN is no stimulus."""
        return self._directions[0]

    @property
    def direction_index(self) -> Array:
        """Each stimulus's place among them."""
        return self._directions[1]

    @cached_property
    def present(self) -> Array:
        return ~np.isnan(self.directions)[:, None]

    @cached_property
    def furthest(self) -> float:
        """How far from 0 a stimulus can be. With no stimulus, x can be anywhere."""
        return float(np.nan_to_num(np.abs(self.directions), nan=np.pi).max())

    @cached_property
    def von_mises_terms(self) -> Array:
        """Times (κ·cos x, κ·sin x, −log I₀(κ)), these give log(2π·p(x | direction)).

        The axes are (x or −x, direction, term).
        """
        terms = [np.cos(self.directions), np.sin(self.directions), np.ones_like(self.directions)]
        return np.where(self.present, np.transpose(terms), 0) * [[[1, 1, 1]], [[1, -1, 1]]]
