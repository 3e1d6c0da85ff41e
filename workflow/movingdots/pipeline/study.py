"""A cohort made ready for analysis: read, screened and planned."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.data.cohort import read_cohort
from movingdots.data.exclusion import MIN_HIGH_CONTRAST, exclusion_table, of_included
from movingdots.data.sitting import Design, Key, Sitting
from movingdots.data.trials import low_contrast, seen, settled
from movingdots.errors import InputError
from movingdots.fitting.lapse_mixture import motor_noise
from movingdots.likelihood.given import check_density
from movingdots.models import available_models
from movingdots.pipeline.plan import Plan
from movingdots.pipeline.planner import make_plan


@dataclass(frozen=True, eq=False)
class Study:
    plan: Plan
    design: Design
    all_trials: pd.DataFrame
    """Of the excluded too. `movingdots.data.trials` lists the columns."""
    columns: pd.DataFrame
    """The user's own columns of the trials, as text, with the index of `all_trials`.

    A cell is NaN only if its file has no such column.
    """
    participants: pd.DataFrame
    """The included people's traits, groups and covariates, indexed by id."""
    given: pd.DataFrame
    """Every column of the participants table as it was typed, for everyone with trials."""
    exclusion: pd.DataFrame
    """A row for each sitting."""
    model_settings: Settings
    """The config's `parameters` and `model_files`."""
    _motor_noise: dict[Key, float] = field(default_factory=dict, repr=False)
    """As far as it has been fitted, which a stored study spares the jobs that load it."""

    def __getstate__(self) -> dict[str, Any]:
        """Without the cached views of the trials, which would double its size."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def trials(self) -> pd.DataFrame:
        """The included sittings'."""
        return self.all_trials[of_included(self.all_trials, self.exclusion)]

    @cached_property
    def sittings(self) -> dict[Key, Sitting]:
        """The included ones, as models see them."""
        return {tuple(key): self.responses(*key) for key in self.plan.sittings}

    @property
    def accounting(self) -> pd.DataFrame:
        """The plan's `account` as a table."""
        rows = [
            (unit, *fate) for unit, fates in self.plan.account.items() for fate in fates.items()
        ]
        return pd.DataFrame(rows, columns=["unit", "reason", "count"])

    def signatures(self) -> list[str]:
        """A hash of each person's estimates, which tells whether two cohorts share anyone."""
        hashes = pd.util.hash_pandas_object(self.all_trials[["trial", "estimate"]], index=False)
        return [f"{total:x}" for total in hashes.groupby(self.all_trials["participant"]).sum()]

    @cached_property
    def _rows(self) -> dict[Key, slice]:
        """Of the included sittings. Each one's trials lie together."""
        starts = np.flatnonzero(self.all_trials["trial"] == 1).tolist()
        places = map(slice, starts, [*starts[1:], len(self.all_trials)], strict=True)
        keys = self.exclusion[self.plan.keys].itertuples(index=False, name=None)
        return dict(compress(zip(keys, places, strict=True), self.exclusion["included"]))

    @cached_property
    def _arrays(self) -> tuple[dict[str, Array], dict[str, Array]]:
        """Ours and the user's, for the whole cohort: slicing them is far quicker than pandas."""
        trials = self.all_trials
        high = trials["condition"] == "high"
        asked = trials["detected"].notna().any()
        ours = {
            "direction": trials["direction"],
            "estimate": trials["estimate"].where(trials["answered"]),
            "detected": trials["detected"] if asked else trials["detected"].fillna(1),
            "scored": trials["settled"] & ~high,
            "high_contrast": high,
            "reference": trials["reference"],
        }
        return (
            {name: column.to_numpy() for name, column in ours.items()},
            {name: self.columns[name].to_numpy(object) for name in sorted(self.columns.columns)},
        )

    def responses(self, participant: str, visit: str | None = None) -> Sitting:
        """What the models are fitted to."""
        if (visit is None) == bool(self.plan.visits):
            known = ", ".join(self.plan.visits)
            raise InputError(
                f"Name a visit too: {known}." if known else "This cohort has no visits."
            )
        key = (participant,) if visit is None else (participant, str(visit))
        if (rows := self._rows.get(key)) is None:
            raise InputError(
                f"No included participant has the id {participant!r}"
                f"{f' and the visit {visit!r}' * (visit is not None)}. Ids are text."
            )
        ours, theirs = ({name: each[rows] for name, each in part.items()} for part in self._arrays)
        # A column that only other people's files have must not change this sitting.
        given = {name: pd.notna(cells) for name, cells in theirs.items()}
        theirs = {n: np.where(given[n], cells, "") for n, cells in theirs.items() if given[n].any()}
        sitting = Sitting(
            **ours,
            sigma_m=None,
            design=self.design,
            simulated=self.plan.simulated,
            columns=theirs,
            model_settings=self.model_settings,
        )
        errors = sitting.high_contrast_errors
        if key not in self._motor_noise and len(errors) >= MIN_HIGH_CONTRAST:
            self._motor_noise[key] = motor_noise(errors, self.design.period)
        return replace(sitting, sigma_m=self._motor_noise.get(key))


def load_study(
    settings: Settings, trials: pd.DataFrame | None = None, participants: pd.DataFrame | None = None
) -> Study:
    """Raises `InputError` for anything that could be misread.

    A data frame is read as its file would be. `settings["trials"]` then only names it in messages.
    """
    cohort = read_cohort(settings, trials, participants)
    exclusion = exclusion_table(cohort.trials, settings)
    plan, design = make_plan(cohort, exclusion, settings)
    analysed = list(dict.fromkeys([*plan.traits, *plan.groups, *plan.covariates]))
    people = cohort.participants.table.loc[plan.included, analysed]
    given = cohort.participants.given
    of_models = {key: settings[key] for key in ("parameters", "model_files")}
    study = Study(plan, design, cohort.trials, cohort.columns, people, given, exclusion, of_models)
    if settings["model_files"]:
        sitting = study.responses(*seen(settled(low_contrast(study.trials)))[plan.keys].iloc[0])
        for model in map(available_models(settings).__getitem__, plan.models):
            check_density(model, sitting)
    return study
