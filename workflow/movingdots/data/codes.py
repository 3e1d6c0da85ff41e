"""Numbers such as −99 that stand for a missing value: those declared, and those suspected."""

import re

import numpy as np

from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.data.cells import name_key

_USUAL = re.compile(r"-[1789]|-?(9+[6-9]|88+|77+|666+)|-10+|10000+")
# A repeat is no accident if chance gives it less than once in exp(this) times.
_SURPRISE = 12
_NEIGHBOURS = 10


def declared_codes(settings: Settings, *names: str) -> list[str] | None:
    """What `missing` lists for a column with any of these names. [] says that all is real."""
    declared = settings["missing"]
    if not isinstance(declared, dict):
        return declared
    keys = set(map(name_key, names))
    return next((codes for name, codes in declared.items() if name_key(name) in keys), None)


def code_rule(value: float, column: str) -> str:
    codes = f"[{value:.12g}]"
    return (
        f"looks like a code for a missing value. If it is one, set missing: {codes} in the config, "
        f"or missing: {{{column}: {codes}}} for this column alone. If it is real, set missing: []."
    )


def is_usual_code(values: Array) -> Array:
    whole = np.unique(values[np.isfinite(values) & (values == np.round(values))])
    return np.isin(values, [value for value in whole if _USUAL.fullmatch(f"{value:.0f}")])


def heaped_codes(values: Array) -> Array:
    """Where a usual code occurs far more often than the whole numbers around it would suggest."""
    known = values[~np.isnan(values)]
    whole, counts = np.unique(known[known == np.round(known)], return_counts=True)
    usual, heaped = is_usual_code(whole), []
    for code, count in zip(whole[usual], counts[usual], strict=True):
        around = counts[~usual & (np.abs(whole - code) <= _NEIGHBOURS)]
        share_whole = (counts[~usual].sum() + 1) / len(known)
        expected = max(around.sum() / (2 * _NEIGHBOURS), around.max(initial=0) / 2, share_whole / 4)
        # Chernoff's bound on the tail of a Poisson count.
        if count > expected and count * np.log(count / expected) - count + expected > _SURPRISE:
            heaped.append(code)
    return np.isin(values, heaped)


def far_off(values: Array, reach: float = 1) -> Array:
    """Where a usual code, or any value that repeats, lies `reach` ranges beyond all the rest."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    suspect = is_usual_code(distinct)
    if len(distinct) > 2 * _NEIGHBOURS:
        suspect[[0, -1]] |= counts[[0, -1]] > 2
    rest = distinct[~suspect]
    if len(rest) < _NEIGHBOURS:
        return is_usual_code(values) & (np.abs(values) > 999)
    margin = reach * np.ptp(rest)
    return (values < rest[0] - margin) | (values > rest[-1] + margin)
