"""What a script is given when it works on the whole cohort, or on tables."""

import json
import pickle
from functools import cached_property
from pathlib import Path

import pandas as pd

from base_job import BaseJob
from movingdots.fitting.result import Fit
from movingdots.pipeline.plan import Plan
from movingdots.pipeline.study import Study
from movingdots.pipeline.tables import read_table, write_table


class Job(BaseJob):
    @cached_property
    def study(self) -> Study:
        return pickle.loads(Path(self.input.study).read_bytes())

    @cached_property
    def fits(self) -> dict[tuple[str, ...], Fit]:
        """By participant, then visit if there are any, then model."""
        return {
            Path(path).relative_to(self.folder / "fits").with_suffix("").parts: Fit.load(path)
            for path in self.input.fits
        }

    @cached_property
    def plan(self) -> Plan | None:
        """A rule that needs no trials can take the plan alone. A named target has neither."""
        if "plan" in self.input:
            return Plan.load(self.input.plan)
        return self.study.plan if "study" in self.input else None

    def table(self, name: str) -> pd.DataFrame:
        return read_table(self.input[name])

    def all_tables(self) -> dict[str, pd.DataFrame]:
        return {
            name: self.table(name)
            for name, path in self.input.items()
            if isinstance(path, str) and path.endswith(".csv")
        }

    def write(self, simulated: bool | None = None, **tables: pd.DataFrame) -> None:
        """Writes each table to the output of its name."""
        label = self.study.plan.simulated if simulated is None else simulated
        for name, table in tables.items():
            write_table(table, self.output[name], label)

    def rows(self) -> pd.DataFrame:
        """What many jobs wrote with `write_rows`, together."""
        shares = (json.loads(Path(path).read_bytes()) for path in self.input.rows)
        return pd.DataFrame([row for share in shares for row in share])
