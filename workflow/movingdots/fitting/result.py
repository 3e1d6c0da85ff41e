"""A fit, and its JSON file."""

import json
import math
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from movingdots.errors import InputError

FORMAT = 1


@dataclass(frozen=True)
class Fit:
    """Angles are in degrees; `loglik` is the natural log of densities per radian."""

    model: str
    n: int
    k: int
    sigma_m: float
    """Measured or fitted. NaN if the model has none, or one for each level."""
    loglik: float = math.nan
    bic: float = math.nan
    parameters: dict[str, float] = field(default_factory=dict)
    """NaN for a parameter that is named after a direction or a level with no trials."""
    converged: bool = False
    on_bound: list[str] = field(default_factory=list)
    skipped: str | None = None
    """Why there is no fit, if there is none."""
    collapsed: list[str] = field(default_factory=list)
    uninformed: list[str] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)
    other_maxima: list[dict[str, float]] = field(default_factory=list, repr=False)
    """Some that the search met not far below. Cross-validation starts from them too."""
    definition: Any = field(default=None, repr=False, compare=False)
    """The `Model`, for a notebook's plots. It is not saved."""

    @property
    def flags(self) -> dict[str, str]:
        """Each parameter that should not be read as a measurement, and why."""
        return (
            dict.fromkeys(self.on_bound, "on a bound")
            | dict.fromkeys(self.collapsed, "collapsed")
            | dict.fromkeys(self.uninformed, "not informed by the data")
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "definition"}

    def save(self, path: Path, **labels: str | bool) -> None:
        # Python writes NaN, which is not JSON; reading it back turns it into null.
        record = json.loads(json.dumps(self.__getstate__()), parse_constant=lambda _: None)
        text = json.dumps({"format": FORMAT, **labels, **record}, indent=2, ensure_ascii=False)
        path.write_text(text + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: Path | str) -> Fit:
        try:
            record = json.loads(Path(path).read_text(encoding="utf-8"))
            own = record["parameters"]
            for numbers, names in [(record, ["sigma_m", "loglik", "bic"]), (own, own)]:
                numbers.update({name: math.nan for name in names if numbers[name] is None})
            return cls(**{f.name: record[f.name] for f in fields(cls) if f.name in record})
        except ValueError, KeyError, TypeError:
            raise InputError(f"{path}: not a whole fit. Delete it, and run again.") from None
