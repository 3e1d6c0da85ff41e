"""A cohort made ready for analysis: read, screened and planned."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from movingdots.config import Settings
from movingdots.data.cohort import read_cohort
from movingdots.data.exclusion import exclusion_table
from movingdots.data.sitting import Design, Sitting
from movingdots.data.trials import errors, high_contrast, seen
from movingdots.errors import InputError
from movingdots.fitting.lapse_mixture import motor_noise
from movingdots.pipeline.plan import Plan
from movingdots.pipeline.planner import make_plan


@dataclass(frozen=True, eq=False)
class Study:
    plan: Plan
    all_trials: pd.DataFrame
    """Of the excluded too. `movingdots.data.trials` lists the columns."""
    participants: pd.DataFrame
    """The included people's traits and groups, indexed by id."""
    exclusion: pd.DataFrame

    @cached_property
    def trials(self) -> pd.DataFrame:
        """The included people's."""
        return self.all_trials[self.all_trials["participant"].isin(self.plan.included)]

    @cached_property
    def trials_of(self) -> dict[str, pd.DataFrame]:
        return {str(name): own for name, own in self.all_trials.groupby("participant", sort=False)}

    @property
    def design(self) -> Design:
        return Design(tuple(self.plan.directions), tuple(self.plan.frequent_directions))

    def signatures(self) -> list[str]:
        """A hash of each person's estimates, which tells whether two cohorts share anyone."""
        hashes = pd.util.hash_pandas_object(self.all_trials[["trial", "estimate"]], index=False)
        return [f"{total:x}" for total in hashes.groupby(self.all_trials["participant"]).sum()]

    def responses(self, participant: str) -> Sitting:
        """What the models are fitted to."""
        if participant not in self.plan.included:
            raise InputError(f"No included participant has the id {participant!r}. Ids are text.")
        own = self.trials_of[participant]
        high = (own["condition"] == "high").to_numpy()
        asked = own["detected"].notna().any()
        return Sitting(
            direction=own["direction"].to_numpy(),
            estimate=own["estimate"].where(own["answered"]).to_numpy(),
            detected=own["detected"].to_numpy() if asked else np.ones(len(own)),
            scored=own["settled"].to_numpy() & ~high,
            high_contrast=high,
            reference=np.zeros(len(own)),
            sigma_m=motor_noise(errors(seen(high_contrast(own)))),
            design=self.design,
            simulated=self.plan.simulated,
        )


def load_study(settings: Settings) -> Study:
    """Raises `InputError` for anything in the files that could be misread."""
    cohort = read_cohort(settings)
    exclusion = exclusion_table(cohort.trials, settings)
    plan = make_plan(cohort, exclusion, settings)
    participants = cohort.participants.table.loc[plan.included, [*plan.traits, *plan.groups]]
    return Study(plan, cohort.trials, participants, exclusion)
