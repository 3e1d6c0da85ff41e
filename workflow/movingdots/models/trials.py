"""What a model's function is given of a sitting."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from movingdots.circular import TAU, Array, wrap
from movingdots.data.cells import is_no_level, number
from movingdots.data.sitting import Sitting


def _read_only(values: Array) -> Array:
    """Or a model's `x -= y` would change the data for every later call."""
    values.flags.writeable = False
    return values


@dataclass(frozen=True, eq=False)
class Trials:
    """Some trials of a sitting. Angles are radians on the full circle, whatever the period."""

    sitting: Sitting
    rows: Array
    """Their places in the sitting."""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def period(self) -> float:
        """In the user's degrees."""
        return self.sitting.design.period

    def _radians(self, degrees: Array, back: int = 0) -> Array:
        earlier = np.append(np.full(back, np.nan), degrees)[self.rows]
        return _read_only(earlier * (TAU / self.period))

    @cached_property
    def direction(self) -> Array:
        """NaN with no stimulus."""
        return self._radians(self.sitting.direction)

    @cached_property
    def estimate(self) -> Array:
        """NaN with no response."""
        return self._radians(self.sitting.estimate)

    @cached_property
    def reference(self) -> Array:
        """Add it to an angle to get the angle on the screen."""
        return self._radians(self.sitting.reference)

    @cached_property
    def previous_direction(self) -> Array:
        return self._radians(self.sitting.direction, back=1)

    @cached_property
    def previous_estimate(self) -> Array:
        return self._radians(self.sitting.estimate, back=1)

    @cached_property
    def history(self) -> Array:
        """The direction of every trial of the sitting, these or not."""
        return wrap(self.sitting.direction * (TAU / self.period))

    @cached_property
    def frequent(self) -> Array:
        """Whether the direction, or its mirror image, is a frequent one."""
        shown = self.sitting.direction[self.rows]
        return np.isin(np.abs(shown), np.abs(self.sitting.design.frequent))

    @cached_property
    def side(self) -> Array:
        """+1 or −1 for the half of the circle that was shown; 0 between the halves."""
        return np.sign(np.round(np.sin(self.direction), 9))

    def supposing(self, estimate: Array) -> Trials:
        """The same trials and the same past, had each been answered so."""
        other = copy(self)
        vars(other)["estimate"] = estimate
        return other

    @cached_property
    def _columns(self) -> dict[str, Array]:
        return {}

    def __getitem__(self, name: str) -> Array:
        """A column of the user's: numbers, with NaN where missing, or else text."""
        if name not in self._columns:
            if name not in self.sitting.columns:
                known = ", ".join(self.sitting.columns) or "none"
                raise LookupError(f"the trials have no column {name!r} (their columns: {known})")
            cells = self.sitting.columns[name]
            numbers = np.array([number(cell) for cell in cells])
            numeric = all(map(is_no_level, set(cells[np.isnan(numbers)])))
            cells = numbers if numeric else cells.astype(str)
            self._columns[name] = _read_only(cells[self.rows])
        return self._columns[name]
