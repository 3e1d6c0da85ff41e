"""What became of every row and every person that was read."""

import pandas as pd

from movingdots.data.cells import is_missing
from movingdots.data.cohort import Cohort
from movingdots.data.exclusion import of_included
from movingdots.data.trials import keys_of


def _counts(fates: pd.Series) -> dict[str, int]:
    """The largest first, and none that is zero."""
    return {str(fate): int(count) for fate, count in fates.value_counts().items()}


def _row_fates(trials: pd.DataFrame, included: pd.Series) -> pd.Series:
    """The first reason that applies keeps a trial from the models of estimates."""
    excluded = "at an excluded visit" if "visit" in trials else "of excluded people"
    reasons = {
        excluded: ~included,
        "at high contrast, for exclusion and motor noise": trials["condition"] == "high",
        "in the burn-in": ~trials["settled"],
        "with no stimulus": trials["condition"] == "none",
        "with no estimate": trials["estimate"].isna(),
        "answered after the deadline": ~trials["answered"],
        "with no detection answer": ~trials["seen"] & trials["detected"].isna(),
        "reported as not seen": ~trials["seen"],
    }
    fitted = pd.Series("fitted", trials.index, object)
    return fitted.case_when([(applies, reason) for reason, applies in reasons.items()])


def lost_people(cohort: Cohort) -> pd.Series:
    """By id, why someone who has rows has no trials: the fate of most of their rows."""
    dropped = cohort.dropped[~cohort.dropped["participant"].isin(cohort.people)]
    dropped = dropped[~dropped["participant"].map(is_missing).astype(bool)]
    counts = dropped.groupby(["participant", "reason"]).sum().reset_index()
    return counts.sort_values("rows").groupby("participant")["reason"].last()


def account(cohort: Cohort, exclusion: pd.DataFrame) -> dict[str, dict[str, int]]:
    trials, keys = cohort.trials, keys_of(cohort.trials)
    included = of_included(trials, exclusion)
    dropped = cohort.dropped.groupby("reason", sort=False)["rows"].sum()
    sittings = ("excluded for " + exclusion["criteria"]).mask(exclusion["included"], "included")
    # A person counts as included if any of their visits is.
    people = sittings.groupby(exclusion["participant"]).max()
    unread = pd.Series("in the participants table only", cohort.participants.without_trials)
    lost = "whose rows are " + lost_people(cohort)
    units = {
        "rows": _counts(_row_fates(trials, included))
        | {str(k): int(n) for k, n in dropped.items() if n},
        "people": _counts(pd.concat([people, lost, unread.drop(lost.index, errors="ignore")])),
    }
    return units | ({"visits": _counts(sittings)} if "visit" in keys else {})
