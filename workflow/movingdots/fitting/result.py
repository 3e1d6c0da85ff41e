"""A fit, and its JSON file."""

import json
import math
from dataclasses import asdict, dataclass, field
from pathlib import Path

FORMAT = 1


@dataclass(frozen=True)
class Fit:
    """Angles are in degrees; `loglik` is the natural log of densities per radian."""

    model: str
    n: int
    k: int
    sigma_m: float
    loglik: float = math.nan
    bic: float = math.nan
    parameters: dict[str, float] = field(default_factory=dict)
    """NaN for a parameter that is named after a direction with no trials."""
    converged: bool = False
    on_bound: list[str] = field(default_factory=list)
    skipped: str | None = None
    """Why there is no fit, if there is none."""

    def save(self, path: Path, **labels: str | bool) -> None:
        # Python writes NaN, which is not JSON; reading it back turns it into null.
        record = json.loads(json.dumps(asdict(self)), parse_constant=lambda _: None)
        text = json.dumps({"format": FORMAT, **labels, **record}, indent=2, ensure_ascii=False)
        path.write_text(text + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: Path | str) -> "Fit":
        record = json.loads(Path(path).read_text(encoding="utf-8"))
        for numbers, names in [(record, ["loglik", "bic"]), (record["parameters"],) * 2]:
            numbers.update({name: math.nan for name in names if numbers[name] is None})
        return cls(**{name: record[name] for name in cls.__dataclass_fields__})
