"""What a run will do, as decided from the data. Snakemake loads this, so it stays light."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

from movingdots.pipeline.catalogue import titled


@dataclass(frozen=True)
class Plan:
    cohort: str
    simulated: bool
    included: list[str]
    """The people with an included sitting."""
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
    reference_model: str
    """The one whose parameters meet traits, groups, pooling and the figures."""
    pooled_model: str
    families: dict[str, list[str]]
    """The models that are fitted to the same trials, under the one that they are compared with."""
    prior_models: list[str]
    """Those that have a prior, the reference model first."""
    learning_models: list[str]
    """Those whose prior changes from trial to trial."""
    sittings: list[list[str]]
    """The included ones, each as its values of `keys`."""
    visits: list[str] = field(default_factory=list)
    """In order; empty if the trials have none."""
    period: float = 360
    continuous: bool = False
    """If so, `directions` are the centres of equal bins."""
    covariates: list[str] = field(default_factory=list)
    levels: dict[str, list[str]] = field(default_factory=dict)
    """Of each grouping and each text covariate, the baseline first."""
    motor_known: bool = True
    """Whether high-contrast trials give every included sitting its motor noise."""
    account: dict[str, dict[str, int]] = field(default_factory=dict)
    """How many rows, people and (with visits) sittings met each fate. Each adds up to all read."""
    views: dict[str, str] = field(default_factory=dict)
    """In a run, the subfolder of work/responses/ with the sittings as each model sees them."""

    @property
    def keys(self) -> list[str]:
        """The columns that name a sitting."""
        return ["participant", "visit"] if self.visits else ["participant"]

    @cached_property
    def sitting_paths(self) -> dict[str, None]:
        """As in fits/, in order and quick to search."""
        return dict.fromkeys(map("/".join, self.sittings))

    @property
    def other_traits(self) -> list[str]:
        return [trait for trait in self.traits if trait != self.main_trait]

    @property
    def most_levels(self) -> int:
        """Of any grouping, or of the visits. The palette's later colours are nobody's."""
        return max(map(len, [self.visits, *self.levels.values()]))

    def why_left_out(self, output: str) -> str:
        return f"{titled(output)}: {self.left_out[titled(output)]}."

    def describe(self) -> str:
        total = len(self.included) + len(self.excluded)
        lines = [
            f"Cohort {self.cohort}{' (SIMULATED data)' * self.simulated}: "
            f"{len(self.included)} of {total} participants included.",
            *(
                f"{sum(fates.values()):,} {unit} read: "
                f"{'; '.join(f'{count:,} {fate}' for fate, count in fates.items())}."
                for unit, fates in self.account.items()
            ),
            *[f"Visits, in order: {', '.join(self.visits)}."] * bool(self.visits),
            *(f"Levels of {name}: {', '.join(each)}." for name, each in self.levels.items()),
            f"Will fit: {', '.join(self.models)}.",
            f"Will write: {len(self.figures)} figures, {len(self.tables)} tables and a report.",
            *(f"Note: {note}" for note in self.notes),
            *(f"Left out: {name}: {reason}." for name, reason in self.left_out.items()),
        ]
        return "\n".join(lines)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=2), encoding="utf-8")

    @classmethod
    def load(cls, path: Path | str) -> Plan:
        return cls(**json.loads(Path(path).read_text(encoding="utf-8")))
