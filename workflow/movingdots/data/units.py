"""Checks a cohort's numbers against the units that the config declares, and converts them."""

from typing import Literal

import numpy as np
import pandas as pd

from movingdots.circular import TAU, Array, wrap
from movingdots.config import Settings
from movingdots.data.codes import code_rule, declared_codes, far_off, heaped_codes, is_usual_code
from movingdots.data.conventions import estimated_angles
from movingdots.data.refusal import refuse_values, their_name
from movingdots.data.trials import keys_of

# Fewer values than this could all be small by chance.
_ENOUGH_TO_JUDGE = 10
_ANGLES = ("direction", "estimate", "reference")


def _each_sitting(
    trials: pd.DataFrame,
    values: Array | pd.Series,
    statistic: Literal["min", "max", "mean", "median", "std"],
) -> Array:
    """Each row's sitting's statistic, since one export may differ from the others."""
    grouped = pd.Series(np.asarray(values, float)).groupby(trials["sitting"].to_numpy())
    enough = grouped.transform("count") >= _ENOUGH_TO_JUDGE
    return grouped.transform(statistic).where(enough).to_numpy()


def _suspect_angles(values: Array, full_turn: float) -> Array:
    """Whatever lies beyond two turns, unless so much does that the dial must count its turns."""
    beyond = (values < -full_turn) | (values > 2 * full_turn)
    usual, size = is_usual_code(values), np.abs(values)
    if (beyond & ~usual).sum() > 0.05 * np.isfinite(values).sum():
        return heaped_codes(values) & beyond
    # Among angles from 0 to 360, a code may be the only negative value.
    negative = values < 0
    lone = usual[negative].all() and (values[~usual] > full_turn / 2).any()
    return beyond | (usual & (size > full_turn)) | (negative & lone & (size * negative.sum() > 1))


def _padding(trials: pd.DataFrame) -> Array:
    """The zeros that are left at the end of a MATLAB array which was made too long."""
    zero = trials["direction"] == 0
    continuous = (trials["direction"][~zero] % 1 > 0).mean() > 0.9
    zero &= (trials["estimate"] == 0) | continuous
    if not zero.any():
        return zero.to_numpy()
    last = zero[::-1].groupby(trials["file"]).cummin()[::-1]
    enough = last.groupby(trials["file"]).transform("sum") > (0 if continuous else 2)
    return (last & enough & trials["file"].isin(_matlab_files(trials))).to_numpy()


def _matlab_files(trials: pd.DataFrame) -> list[str]:
    return [name for name in trials["file"].unique() if name.lower().endswith(".mat")]


def _refuse_codes(trials: pd.DataFrame, settings: Settings) -> None:
    def numbers(role: str) -> Array:
        return trials[role].to_numpy(float)

    full_turn = 360 if settings["units"]["angle"] == "degrees" else TAU
    suspects = {role: _suspect_angles(numbers(role), full_turn) for role in _ANGLES}
    estimate, rt, contrast = map(numbers, ("estimate", "rt", "contrast"))
    # A task with a few buttons heaps its estimates on the directions that it shows.
    buttons = np.isin(estimate, numbers("direction")) & (trials["estimate"].nunique() <= 72)
    suspects["estimate"] |= heaped_codes(estimate) & ~buttons
    suspects["direction"] |= _padding(trials)
    for role in ("estimate_x", "estimate_y"):
        suspects[role] = far_off(numbers(role)) | heaped_codes(numbers(role))
    suspects["rt"] = (rt < -1) | far_off(rt, reach=3) | heaped_codes(rt)
    suspects["contrast"] = (contrast <= -1) | (is_usual_code(contrast) & (contrast > 100))
    for role, suspect in suspects.items():
        if declared_codes(settings, role, their_name(role, settings)) != []:
            refuse_values(trials, suspect, role, settings, code_rule)


def _check_angle_unit(trials: pd.DataFrame, settings: Settings) -> None:
    if settings["units"]["angle"] == "radians":
        for role in _ANGLES:
            large = (trials[role].abs() > 2 * TAU) & ~is_usual_code(trials[role].to_numpy(float))
            if large.sum() > 1 and trials[role][large].nunique() > 1:
                problem = "is too large for radians. Set units: {angle: degrees}."
                refuse_values(trials, large, role, settings, problem)
        return
    shown = trials["direction"]
    relative = (shown - trials["reference"]).round(2)
    frequent = [each for each in settings["design"]["frequent_directions"] if each]
    narrow = _each_sitting(trials, shown.abs(), "max") <= 2 * TAU
    # Radians would not be round numbers, hit the frequent directions, or span over a turn.
    designed = (
        (_each_sitting(trials, shown % 0.25, "max") == 0)
        | (_each_sitting(trials, relative.isin(frequent).where(shown.notna()), "mean") > 0.1)
        | (_each_sitting(trials, shown, "max") - _each_sitting(trials, shown, "min") > 1.01 * TAU)
    )
    for role in ("direction", "estimate"):
        small = _each_sitting(trials, trials[role].abs(), "max") <= 2 * TAU
        varied = _each_sitting(trials, trials[role], "std") > 0
        refuse_values(
            trials,
            small & varied & ~(narrow & designed) & (trials[role].abs() > 0),
            role,
            settings,
            "and this participant's other angles are all small enough to be radians. "
            "Set units: {angle: radians}.",
        )


def _seconds(trials: pd.DataFrame, settings: Settings) -> Array:
    def refuse(wrong: Array, problem: str) -> None:
        refuse_values(trials, wrong, "rt", settings, problem)

    values = trials["rt"].to_numpy(float)
    typical = np.where(np.isnan(values), np.nan, _each_sitting(trials, values, "median"))
    if settings["units"]["rt"] == "ms":
        refuse(typical < 30, "is too short for milliseconds. Set units: {rt: s}.")
        longest = _each_sitting(trials, values, "max")
        refuse(
            (values > 0) & (values < 10) & (values % 1 > 0) & (longest < 1000),
            "seems to hold a thousands separator. Save the column without one.",
        )
        values = values / 1000
    else:
        refuse(typical > 30, "is too long for seconds. Set units: {rt: ms}.")
    # A clock can stamp a response a little before its stimulus: that is no measurement.
    return np.where(values > 0, np.round(values, 9), np.nan)


def relative_angles(angles: Array, reference: Array | float, period: float = 360) -> Array:
    """Rounded, so that 0 to 360 and −180 to 180 give the same digits."""
    return np.round(wrap(np.round(angles - reference, 6), period), 6) + 0.0


def in_our_units(trials: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """From numbers as the files give them, to degrees from the reference and seconds."""
    trials = trials.assign(sitting=trials.groupby(keys_of(trials), sort=False).ngroup())
    _check_angle_unit(trials, settings)
    _refuse_codes(trials, settings)
    if settings["units"]["angle"] == "radians":
        trials = trials.assign(**{role: np.degrees(trials[role]) for role in _ANGLES})
    period, reference = settings["design"]["period"], trials["reference"].to_numpy()
    return trials.assign(
        direction=relative_angles(trials["direction"].to_numpy(), reference, period),
        estimate=relative_angles(estimated_angles(trials, settings), reference, period),
        reference=relative_angles(np.nan_to_num(reference), 0, period),
        rt=_seconds(trials, settings),
    )
