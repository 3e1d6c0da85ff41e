"""What every script needs of Snakemake: its inputs, settings, outputs and log."""

import gc
import json
import pickle
import sys
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any

from movingdots.config import Settings
from movingdots.errors import InputError
from movingdots.fitting.result import Fit
from movingdots.pipeline.plan import Plan

# The simulations' many jobs have no tables, so pandas is imported only where it is used.
if TYPE_CHECKING:
    import pandas as pd

    from movingdots.pipeline.study import Study


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if isinstance(error, InputError):
        print(f"Error: {error}", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, trace)


class Job:
    def __init__(self) -> None:
        gc.freeze()  # spares the collector from walking the libraries' objects, also at exit
        snakemake = vars(sys.modules["__main__"])["snakemake"]  # put there by `script:`
        self.input, self.output = snakemake.input, snakemake.output
        self.params, self.wildcards = snakemake.params, snakemake.wildcards
        self.settings: Settings = snakemake.params.settings
        sys.stderr = Path(snakemake.log[0]).open("w", encoding="utf-8", buffering=1)  # noqa: SIM115
        sys.excepthook = _report

    @cached_property
    def study(self) -> "Study":
        return pickle.loads(Path(self.input.study).read_bytes())

    @cached_property
    def fits(self) -> dict[tuple[str, str], Fit]:
        """By participant and model."""
        paths = map(Path, self.input.fits)
        return {(path.parent.name, path.stem): Fit.load(path) for path in paths}

    @cached_property
    def plan(self) -> Plan | None:
        """For a rule that needs no trials, and is spared loading them."""
        return Plan.load(self.input.plan) if self.input.get("plan") else None

    def table(self, name: str) -> "pd.DataFrame":
        from movingdots.pipeline.tables import read_table

        plan = self.study.plan if self.input.get("study") else self.plan
        return read_table(self.input[name], plan.groups if plan else ())

    def all_tables(self) -> dict[str, "pd.DataFrame"]:
        return {
            name: self.table(name)
            for name, path in self.input.items()
            if str(path).endswith(".csv")
        }

    def write(self, simulated: bool | None = None, **tables: "pd.DataFrame") -> None:
        """Writes each table to the output of its name."""
        from movingdots.pipeline.tables import write_table

        label = self.study.plan.simulated if simulated is None else simulated
        for name, table in tables.items():
            write_table(table, self.output[name], label)

    def share_of(self, people: int) -> range:
        """Which of a simulation's people are this job's."""
        first = int(self.wildcards.first)
        return range(first, min(first + self.params.people, people))

    def write_rows(self, rows: list[dict[str, Any]]) -> None:
        """One job's share of a simulation."""
        Path(self.output.rows).write_text(json.dumps(rows), encoding="utf-8")

    def rows(self) -> "pd.DataFrame":
        """All the shares together."""
        import pandas as pd

        shares = (json.loads(Path(path).read_bytes()) for path in self.input.rows)
        return pd.DataFrame([row for share in shares for row in share])
