"""What a reader of the results should know about the people and the design."""

from collections.abc import Iterable

import pandas as pd

from movingdots.config import Settings
from movingdots.data.account import lost_people
from movingdots.data.cohort import Cohort
from movingdots.data.exclusion import GUESSING, MIN_HIGH_CONTRAST
from movingdots.data.trials import high_contrast, keys_of, low_contrast, seen, settled
from movingdots.pipeline.predictors import Predictors

_MOST_NAMED = 10


def _names(sittings: Iterable[str | tuple[str, ...]]) -> list[str]:
    return [key if isinstance(key, str) else f"{key[0]} (visit {key[1]})" for key in sittings]


def _of_sittings(cohort: Cohort, included: pd.DataFrame) -> dict[str, list[str]]:
    def with_fewer(trials: pd.DataFrame, least: int) -> list[str]:
        counts = trials.groupby(keys_of(trials)).size().reindex(included.index, fill_value=0)
        return _names(included.index[counts < least])

    high = high_contrast(cohort.trials)
    return {
        "With no seen low-contrast trial after the burn-in": with_fewer(
            seen(settled(low_contrast(cohort.trials))), 1
        ),
        "With too few high-contrast trials for exclusion, so that each model fits their motor "
        "noise": with_fewer(high, MIN_HIGH_CONTRAST) if len(high) else [],
        f"Included, though their {GUESSING}": _names(included.index[included["flag"] == GUESSING]),
    }


def design_notes(trials: pd.DataFrame, design: Settings) -> list[str]:
    """Continuous directions may be even on purpose, so this is no refusal."""
    low, frequent = low_contrast(trials), design["frequent_directions"]
    if not frequent or low["frequent"].mean() > 1.2 * min(len(frequent) / design["bins"], 0.5):
        return []
    return [
        "The config's frequent directions were not shown more often than others. Check the "
        "reference angle, or set design: {frequent_directions: []}."
    ]


def notes(cohort: Cohort, exclusion: pd.DataFrame, predictors: Predictors) -> list[str]:
    people, lost = cohort.participants, lost_people(cohort)
    included = exclusion[exclusion["included"]]
    table = people.table.loc[included["participant"].unique()]
    lists = {
        **{
            f"Left with no trials, as their rows are {reason}": list(own.index)
            for reason, own in lost.groupby(lost)
        },
        "In the participants table but without trials": [
            name for name in people.without_trials if name not in lost
        ],
        "With trials but not in the participants table": people.unlisted,
        **_of_sittings(cohort, included.set_index(keys_of(exclusion))),
        **{
            f"Without visit {visit}": list(
                table.index.difference(
                    pd.Index(exclusion["participant"][exclusion["visit"] == visit]), sort=False
                )
            )
            for visit in cohort.visits
        },
        **{
            f"Alone in their level of {name}, which may be misspelt": [
                f"{person} ({level})"
                for person, level in table[name].dropna().drop_duplicates(keep=False).items()
            ]
            for name in predictors.levels
        },
        **{
            f"Included but without {name}": list(table.index[table[name].isna()])
            for name in [*predictors.traits, *predictors.groups, *predictors.covariates]
        },
    }
    return [
        f"{what}: {', '.join(ids[:_MOST_NAMED])}"
        f"{f' and {len(ids) - _MOST_NAMED} more' * (len(ids) > _MOST_NAMED)}."
        for what, ids in lists.items()
        if ids
    ]
