"""Angles and times, checked against the units that the config declares."""

from typing import Literal

import numpy as np
import pandas as pd

from movingdots.circular import TAU, Array, wrap
from movingdots.data.sheet import Sheet

CODE_RULE = "looks like a code for a missing value. Leave such cells empty."
# Fewer values than this could all be small by chance.
_ENOUGH_TO_JUDGE = 10


def _each_person(values: Array, people: Array, statistic: Literal["max", "median"]) -> Array:
    """Each row's participant's statistic, since one person's export may differ."""
    grouped = pd.Series(values).groupby(people)
    enough = grouped.transform("count") >= _ENOUGH_TO_JUDGE
    return grouped.transform(statistic).where(enough).to_numpy()


def read_angles(
    sheet: Sheet, name: str, unit: str, people: Array, where: Array | bool = True
) -> Array:
    """A column of angles, in degrees."""
    values = sheet.numbers(name, where)
    size = np.abs(values)
    sheet.refuse(np.isin(size, (999, 9999, 99999)), name, CODE_RULE)
    negative = values[values < 0]
    if len(negative) > 1 and np.ptp(negative) == 0 and negative[0] in (-1, -9, -99):
        sheet.refuse((values < 0) & (np.nanmax(values) > 180), name, CODE_RULE)
    if unit == "radians":
        sheet.refuse(size > 2 * TAU, name, "is too large for radians. Set units: {angle: degrees}.")
        return np.degrees(values)
    sheet.refuse(
        (values < -360) | (values > 720), name, f"is not an angle in degrees, and {CODE_RULE}"
    )
    if name != "reference":  # one person's reference may well be 5°
        sheet.refuse(
            (_each_person(size, people, "max") <= 2 * TAU) & (size > 0),
            name,
            "and this participant's other angles are all small enough to be radians. "
            "Set units: {angle: radians}.",
        )
    return values


def relative_angles(angles: Array, reference: Array | float, period: float = 360) -> Array:
    """Rounded, so that 0 to 360 and −180 to 180 give the same digits."""
    return np.round(wrap(np.round(angles - reference, 6), period), 6) + 0.0


def read_times(sheet: Sheet, unit: str, people: Array) -> Array:
    """The reaction times, in seconds."""
    values = sheet.numbers("rt", may_be_large=unit == "ms")
    sheet.refuse((values <= -1) | np.isin(values, (9999, 99999)), "rt", CODE_RULE)
    typical = np.where(np.isnan(values), np.nan, _each_person(values, people, "median"))
    if unit == "ms":
        sheet.refuse(typical < 30, "rt", "is too short for milliseconds. Set units: {rt: s}.")
        sheet.refuse(
            (values > 0) & (values < 10) & (values % 1 > 0) & (np.nanmax(values, initial=0) < 1000),
            "rt",
            "seems to hold a thousands separator. Save the column without one.",
        )
        values = values / 1000
    else:
        sheet.refuse(typical > 30, "rt", "is too long for seconds. Set units: {rt: ms}.")
        sheet.refuse(np.isin(values, (99, 999)), "rt", CODE_RULE)
    # A clock can stamp a response a little before its stimulus: that is no measurement.
    return np.where(values > 0, np.round(values, 9), np.nan)
