"""What a run will do, as decided from the data. Snakemake loads this, so it stays light."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from movingdots.catalogue import titled


@dataclass(frozen=True)
class Plan:
    cohort: str
    simulated: bool
    included: list[str]
    excluded: list[str]
    directions: list[float]
    frequent_directions: list[float]
    paper_design: bool
    traits: list[str]
    main_trait: str | None
    """The trait of the article's figures. The others are the supplement's."""
    groups: list[str]
    models: list[str]
    contained: dict[str, str | None]
    """Each model that is fitted, with the smaller one whose fit it starts from."""
    measures: list[str]
    tables: list[str]
    figures: list[str]
    lacking: dict[str, str]
    """Each need of `catalogue.py` that is not met, and why."""
    left_out: dict[str, str]
    """The name of each analysis that is not run, and why."""
    notes: list[str]

    @property
    def other_traits(self) -> list[str]:
        return [trait for trait in self.traits if trait != self.main_trait]

    def why_left_out(self, output: str) -> str:
        return f"{titled(output)}: {self.left_out[titled(output)]}."

    def describe(self) -> str:
        total = len(self.included) + len(self.excluded)
        lines = [
            f"Cohort {self.cohort}{' (SIMULATED data)' * self.simulated}: "
            f"{len(self.included)} of {total} participants included.",
            f"Will fit: {', '.join(self.models)}.",
            f"Will write: {len(self.figures)} figures, {len(self.tables)} tables and a report.",
            *(f"Note: {note}" for note in self.notes),
            *(f"Left out: {name}: {reason}." for name, reason in self.left_out.items()),
        ]
        return "\n".join(lines)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=2), encoding="utf-8")

    @classmethod
    def load(cls, path: Path | str) -> "Plan":
        return cls(**json.loads(Path(path).read_text(encoding="utf-8")))
