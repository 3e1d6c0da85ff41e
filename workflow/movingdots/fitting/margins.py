"""Forms in which a search goes on from a maximum at the margin of the written parameters."""

from dataclasses import replace

import numpy as np

from movingdots.fitting.forms import Form, form
from movingdots.models.definition import Model, Values

_NEARLY_CERTAIN = 0.95
_NEAR_THE_AXIS = np.sin(np.radians(20))


def _mirrored(p: Values) -> Values:
    return {**p, "theta_p": -p["theta_n"], "theta_n": -p["theta_p"], "pi": 1 - p["pi"]}


def _mode_near_the_axis(p: Values) -> bool:
    return bool(np.abs(np.sin([p["theta_p"], p["theta_n"]])).min() < _NEAR_THE_AXIS)


def across_the_axis(model: Model) -> Form:
    """A mode cannot cross 0° or 180° but by changing places with the other."""
    return form(model, _mirrored, set())._replace(suits=_mode_near_the_axis)


def _belief_nearly_certain(p: Values) -> bool:
    return bool(np.maximum(p["b"], 1 - p["b"]).max() > _NEARLY_CERTAIN)


def in_log_odds(model: Model) -> Form:
    """As b nears 0 or 1, the likelihood can go on rising with a signal's chances in step."""
    odds = [replace(p, by_log_odds=True) for p in model.parameters if p.name in ("b", "c", "d")]
    return form(model, dict, {p.name for p in odds}, *odds)._replace(suits=_belief_nearly_certain)
