"""How the staircases converge."""

import pandas as pd

from movingdots.analysis.visits import per_visit
from movingdots.data.trials import STAIRCASES
from movingdots.pipeline.study import Study

_PANELS = "background_luminance"


def _steps(trials: pd.DataFrame) -> pd.DataFrame:
    return trials[trials["condition"].isin(STAIRCASES) & trials["contrast"].notna()]


def _convergence(trials: pd.DataFrame, group: pd.Series) -> pd.DataFrame:
    length = trials.groupby("participant")["trial"].max()
    parts = []
    for name, shown in _steps(trials).groupby("condition"):
        wide = shown.pivot_table(index="trial", columns="participant", values="contrast")
        wide = wide.reindex(range(1, length.max() + 1)).ffill().bfill()
        wide = wide.where(wide.index.to_numpy()[:, None] <= length[wide.columns].to_numpy())
        for level, members in wide.T.groupby(group.fillna("unknown")):
            summary = pd.DataFrame(
                {"n": members.count(), "mean": members.mean(), "sd": members.std()}
            )
            parts.append(summary.reset_index().assign(group=level, staircase=name))
    table = pd.concat(parts) if parts else pd.DataFrame()  # a visit may have no staircase
    table = table.reindex(columns=["group", "staircase", "trial", "n", "mean", "sd"])
    table = table[table["n"] > 0].astype({"trial": int, "n": int})
    return table.sort_values(["group", "staircase", "trial"])


def staircase_table(study: Study) -> pd.DataFrame:
    """Mean and SD over people of the contrast that each staircase last showed."""
    people = study.participants
    group = people[_PANELS] if _PANELS in study.plan.groups else pd.Series("all", people.index)
    return per_visit(study.plan, study.trials, lambda trials: _convergence(trials, group))
