"""A column of questionnaire scores or other numbers about people."""

import numpy as np

from movingdots.circular import Array
from movingdots.data.codes import code_rule, is_usual_code
from movingdots.data.sheet import Sheet

# The usual scoring first, then those that sum ratings or use a short form.
_RANGES = {
    "AQ": [(0, 50), (50, 200), (28, 112)],
    "RISC": [(0, 78), (26, 104)],
    "SPQ": [(0, 74), (32, 160), (74, 370)],
    "SCQ": [(0, 40)],
}


def _far_off_codes(scores: Array) -> Array:
    """99 is a fine IQ: it is a code only if it lies far from the scores that cannot be one."""
    usual = is_usual_code(scores)
    others = scores[~usual & ~np.isnan(scores)]
    if not len(others):
        return usual & (np.abs(scores) > 100)
    far = np.abs(scores - np.median(others)) > 1.5 * np.ptp(others)
    return usual & far & ((len(others) >= 5) | (np.abs(scores) > 5 * np.abs(others).max()))


def read_scores(sheet: Sheet, name: str, all_real: bool) -> Array:
    scores = sheet.numbers(name, may_be_large=True)
    if all_real:
        return scores
    suspect, scale = _far_off_codes(scores), ""
    centred = ((scores < 0) & (~is_usual_code(scores) | (scores % 1 > 0))).any()
    if name.upper() in _RANGES and not centred:
        outside = {
            (low, high): (scores < low) | (scores > high) for low, high in _RANGES[name.upper()]
        }
        low, high = min(outside, key=lambda each: outside[each].sum())
        if outside[low, high].any():
            suspect, scale = outside[low, high], f"is outside the {name}'s {low} to {high}, and "
    if suspect.any():
        sheet.refuse(suspect, name, scale + code_rule(scores[suspect][0], name))
    return scores
