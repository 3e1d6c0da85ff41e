"""Puts estimates on the directions' compass, and refuses a cohort whose two plainly disagree."""

import numpy as np
import pandas as pd

from movingdots.circular import TAU, Array, wrap
from movingdots.config import Settings
from movingdots.data.refusal import their_name
from movingdots.errors import InputError

_ZEROS = {"right": 0, "top": 90, "left": 180, "bottom": 270}
_ENOUGH_TO_JUDGE = 30
# Standard errors by which another convention must fit better.
_CLEARLY = 6


def _agreement(errors: Array, period: float) -> Array:
    return np.cos(errors * TAU / period)


def _spread(angles: Array) -> float:
    return float(1 - np.abs(np.exp(1j * np.radians(angles)).mean()))


def _why_not_centred(positions: Array, shown: Array, centre: complex) -> str | None:
    """Pixels that count from a corner all point into one quadrant."""
    offsets = positions - centre
    in_one_quadrant = (offsets.real >= 0).all() and (offsets.imag >= 0).all()
    if not in_one_quadrant or 2 * _spread(np.angle(offsets, deg=True)) > _spread(shown):
        return None
    x, y = ((each.min() + each.max()) / 2 for each in (positions.real, positions.imag))
    return (
        f"the positions lie around ({x:.4g}, {y:.4g}), as if measured from a corner of the screen. "
        "Give the stimulus's centre in the config, as in estimates: {centre: [960, 540]}."
    )


def _why_orientations(estimates: Array, shown: Array) -> str | None:
    sizes = np.abs(wrap(estimates - shown, 360))
    near, _, wide, opposite = np.histogram(sizes, [0, 45, 90, 135, 180])[0]
    both = np.append(estimates, shown)
    if any(((both >= low) & (both <= low + 180)).all() for low in (0, -90)):
        evidence = "every angle lies in one half of the circle, and some errors are near 180°"
        found = opposite >= 3 and opposite > wide and near > opposite
    else:
        evidence = "estimates point against the direction as often as along it"
        found = 0.75 * near < opposite < near / 0.75 and near + opposite > 0.75 * len(sizes)
    remedy = "These look like orientations: set design.period to 180, as in design: {period: 180}."
    return f"{evidence}. {remedy}" if found else None


def _why_another_compass(
    given: Array, estimates: Array, shown: Array, period: float, clicked: bool
) -> str | None:
    fits = {
        (mirrored, name): _agreement(zero + (-given if mirrored else given) - shown, period)
        for name, zero in _ZEROS.items()
        for mirrored in (False, True)
        if zero < period
    }
    mirrored, zero = best = max(fits, key=lambda each: fits[each].mean())
    gain = fits[best] - _agreement(estimates - shown, period)
    margin = max(_CLEARLY * gain.std() / np.sqrt(len(gain)), 1e-6)
    if fits[best].mean() < 0.3 or gain.mean() < margin:
        return None
    setting = ["y_axis: down" if clicked else "clockwise: true"] * mirrored
    setting += [f"zero: {zero}"] * (zero != "right")
    remedy = f"set estimates: {{{', '.join(setting)}}}" if setting else "drop those settings"
    return (
        "the estimates follow the directions far better when they are measured another way. "
        f"In place of any y_axis, clockwise and zero in the config, {remedy}."
    )


def estimated_angles(trials: pd.DataFrame, settings: Settings) -> Array:
    """In degrees on the screen. `trials` has its angles in degrees, before the reference."""
    declared, period = settings["estimates"], settings["design"]["period"]
    centre = complex(*declared["centre"])
    positions = trials["estimate_x"].to_numpy() + 1j * trials["estimate_y"].to_numpy()
    # A click on the very centre points nowhere.
    clicked = ~np.isnan(positions) & (positions != centre)
    given = np.where(clicked, np.angle(positions - centre, deg=True), trials["estimate"])
    mirrored = declared["clockwise"] != (clicked & (declared["y_axis"] == "down"))
    if not clicked.any() and (declared["y_axis"] == "down" or centre):
        raise InputError(
            "The config's 'estimates' has a y_axis or centre, which are for positions, but the "
            "estimates are angles. For angles that run the other way, set clockwise: true."
        )
    estimates = _ZEROS[declared["zero"]] + np.where(mirrored, -given, given)

    judged = ~np.isnan(estimates) & trials["direction"].notna().to_numpy()
    judged &= trials["detected"].to_numpy() != 0
    shown, by_click = trials["direction"].to_numpy()[judged], bool(clicked.any())
    if judged.sum() >= _ENOUGH_TO_JUDGE and (
        problem := (clicked[judged].all() and _why_not_centred(positions[judged], shown, centre))
        or _why_another_compass(given[judged], estimates[judged], shown, period, by_click)
        or (period == 360 and _why_orientations(estimates[judged], shown))
    ):
        column = their_name("estimate_x" if by_click else "estimate", settings)
        raise InputError(f"{settings['trials']}, column {column!r}: {problem}")
    return estimates
