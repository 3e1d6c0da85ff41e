"""Refuses responses that were pasted twice, within a person or under another id."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.data.refusal import refuse_trials, their_name

# So many identical responses in a row are never a coincidence, if they vary among themselves.
_REPEATED_RUN = 12
_VARIETY = 6
# Between people there are far more pairs of runs to coincide, so it takes a longer one.
_SHARED_RUN = 40


def _variety(values: pd.Series, starts: Array, length: int) -> Array:
    runs = np.sort(sliding_window_view(values.round(4), length)[starts], axis=1)
    return (np.diff(runs, axis=1) > 0).sum(axis=1) + 1


def _refuse_repeats(answered: pd.DataFrame, compared: list[str], length: int, column: str) -> None:
    if len(answered) <= length:
        return
    hashes = pd.util.hash_pandas_object(answered[compared], index=False).to_numpy()
    weights = np.arange(1, 2 * length, 2, dtype=np.uint64) ** 7
    runs = pd.Series(sliding_window_view(hashes, length) @ weights)
    starts = np.flatnonzero(runs.duplicated())
    # Someone who is never wrong, or who leaves the bar alone, repeats others honestly.
    error, estimate, rt = (
        _variety(answered[n], starts, length) for n in ("error", "estimate", "rt")
    )
    starts = starts[np.maximum(np.minimum(error, estimate), rt) >= _VARIETY]
    if len(starts):
        original = answered.iloc[int((runs == runs[starts[0]]).argmax())]
        refuse_trials(
            answered.iloc[starts],
            column,
            f"has duplicate trials from here on: they repeat those of {original['participant']!r} "
            f"from row {original['row']} of {original['file']}. Remove the copy.",
        )


def check_copies(trials: pd.DataFrame, settings: Settings) -> None:
    """`trials` are in order."""
    answered, column = trials[trials["estimate"].notna()], their_name("estimate", settings)
    response = ["direction", "estimate", "detected", "rt"]
    _refuse_repeats(answered, ["participant", *response], _REPEATED_RUN, column)
    _refuse_repeats(answered, response, _SHARED_RUN, column)
