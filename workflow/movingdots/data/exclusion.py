"""Who is included, judged on high-contrast trials over the whole run."""

import numpy as np
import pandas as pd

from movingdots.config import Settings
from movingdots.data.trials import errors, high_contrast, seen
from movingdots.errors import InputError

# Motor noise, which every model needs, cannot be estimated from fewer.
MIN_SEEN_HIGH_CONTRAST = 5


def _reason(count: int, detection: float, rms_error: float, criteria: Settings) -> str:
    if np.isnan(detection):
        return "no high-contrast trials"
    reasons = []
    if not detection > criteria["min_detection"]:
        reasons.append(f"detection {detection:.1%} is not above {criteria['min_detection']:.1%}")
    if rms_error >= criteria["max_rms_error"]:
        reasons.append(f"RMS error {rms_error:.1f}° is not under {criteria['max_rms_error']:g}°")
    if count < MIN_SEEN_HIGH_CONTRAST:
        reasons.append(f"fewer than {MIN_SEEN_HIGH_CONTRAST} seen high-contrast trials")
    return "; ".join(reasons)


def exclusion_table(trials: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    high = high_contrast(trials)
    squared = pd.Series(errors(seen(high)) ** 2).groupby(seen(high)["participant"].to_numpy())
    table = pd.DataFrame(index=pd.Index(trials["participant"].unique(), name="participant"))
    table["detection"] = high.groupby("participant")["seen"].mean()
    table["rms_error"] = squared.mean() ** 0.5
    counts = squared.size().reindex(table.index, fill_value=0)
    reasons = [
        _reason(*values, settings["exclusion"])
        for values in zip(counts, table["detection"], table["rms_error"], strict=True)
    ]
    if all(reasons):
        raise InputError(
            f"{settings['trials']}: everyone is excluded; for {table.index[0]!r}, {reasons[0]}. "
            "Check 'conditions', 'units', and that directions and estimates share a reference; "
            "or change 'exclusion' in the config."
        )
    return table.assign(included=[not reason for reason in reasons], reason=reasons).reset_index()
