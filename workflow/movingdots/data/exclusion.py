"""Which sittings are included, judged on their high-contrast trials, burn-in and all."""

from collections.abc import Hashable, Mapping
from statistics import NormalDist

import numpy as np
import pandas as pd

from movingdots.circular import TAU
from movingdots.config import Settings
from movingdots.data.trials import high_contrast, keys_of, seen
from movingdots.errors import InputError

# Fewer can neither judge a person nor give their motor noise.
MIN_HIGH_CONTRAST = 5
GUESSING = "errors cannot be told from guessing"
_GUESSING_P = 0.01


def _failures(sitting: Mapping[Hashable, float], criteria: Settings) -> dict[str, str]:
    """Each criterion that is not met, with the numbers."""
    if not sitting["shown"] >= MIN_HIGH_CONTRAST:
        return {}
    detection, rms_error, failed = sitting["detection"], sitting["rms_error"], {}
    if not detection > criteria["min_detection"]:
        least = criteria["min_detection"]
        failed["low detection"] = f"detection {detection:.1%} is not above {least:.1%}"
    if rms_error >= criteria["max_rms_error"]:
        most = criteria["max_rms_error"]
        failed["large errors"] = f"RMS error {rms_error:.1f}° is not under {most:g}°"
    if sitting["seen"] < MIN_HIGH_CONTRAST:
        failed["too few seen trials"] = f"fewer than {MIN_HIGH_CONTRAST} seen high-contrast trials"
    return failed


def _beats_guessing(trials: pd.DataFrame, period: float) -> pd.Series:
    """By the V test: guesses have a mean cosine of 0, with a variance of 1/(2n)."""
    cosines = trials.assign(cosine=np.cos(trials["error"].where(trials["seen"]) * TAU / period))
    each = cosines.groupby(keys_of(trials), sort=False)["cosine"]
    return each.mean() * np.sqrt(2 * each.count()) > NormalDist().inv_cdf(1 - _GUESSING_P)


def exclusion_table(trials: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """A row for each sitting. `reason` has the numbers, and `criteria` only their names."""
    keys, high = keys_of(trials), high_contrast(trials)
    informed = _beats_guessing(trials, settings["design"]["period"])
    each = high.groupby(keys)["seen"]
    counts = pd.DataFrame({"shown": each.size(), "seen": each.sum(), "detection": each.mean()})
    table = counts.reindex(informed.index)
    squared = seen(high).assign(squared=lambda own: own["error"] ** 2).groupby(keys)["squared"]
    table["rms_error"] = squared.mean() ** 0.5
    failures = [_failures(row, settings["exclusion"]) for row in table.to_dict("records")]
    table = table[["detection", "rms_error"]].assign(
        included=[not failed for failed in failures],
        reason=["; ".join(failed.values()) for failed in failures],
        criteria=[" and ".join(failed) for failed in failures],
        flag=np.where(informed, "", GUESSING),
    )
    table = table.reset_index()
    if not table["included"].any():
        raise InputError(
            f"{settings['trials']}: everyone is excluded; for {table['participant'][0]!r}, "
            f"{table['reason'][0]}. Check 'conditions', 'answers', 'units', and that directions "
            "and estimates share a reference; or change 'exclusion' in the config."
        )
    return table


def of_included(trials: pd.DataFrame, exclusion: pd.DataFrame) -> pd.Series:
    """Whether each trial's sitting is included."""
    included = trials[keys_of(trials)].merge(exclusion, how="left")["included"]
    return included.set_axis(trials.index)
