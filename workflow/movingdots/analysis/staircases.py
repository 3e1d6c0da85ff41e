"""How the staircases converge."""

import pandas as pd

from movingdots.data.trials import STAIRCASES
from movingdots.pipeline.study import Study

_PANELS = "background_luminance"


def staircase_table(study: Study) -> pd.DataFrame:
    """Mean and SD over people of the contrast that each staircase last showed."""
    trials, people = study.trials, study.participants
    group = people[_PANELS] if _PANELS in study.plan.groups else pd.Series("all", people.index)
    length = trials.groupby("participant")["trial"].max()
    parts = []
    for name, shown in trials[trials["condition"].isin(STAIRCASES)].groupby("condition"):
        wide = shown.pivot_table(index="trial", columns="participant", values="contrast")
        wide = wide.reindex(range(1, length.max() + 1)).ffill().bfill()
        wide = wide.where(wide.index.to_numpy()[:, None] <= length[wide.columns].to_numpy())
        for level, members in wide.T.groupby(group.fillna("unknown")):
            summary = pd.DataFrame(
                {"n": members.count(), "mean": members.mean(), "sd": members.std()}
            )
            parts.append(summary.reset_index().assign(group=level, staircase=name))
    table = pd.concat(parts)[["group", "staircase", "trial", "n", "mean", "sd"]]
    return table[table["n"] > 0].sort_values(["group", "staircase", "trial"])
