"""An observer who maximises, in parameters that are the places where the answer changes.

The data fix the arcs of measurements that get the answer DOTS. As written, b and θ_exp
must then follow a narrow, curved ridge, which is straight if the arc is the parameter.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import expit

from movingdots.circular import Array, unit
from movingdots.fitting.forms import Form, form
from movingdots.likelihood.crossings import peak_log_evidence
from movingdots.likelihood.posterior import Observer
from movingdots.models.bayes import symmetric_prior
from movingdots.models.definition import Model, Values
from movingdots.models.parameters import angle, width

_EDGE = replace(angle(0), typical=80, name="edge")
_CENTRE = replace(angle(1), typical=40, name="centre")
_REACH = replace(width(0.3, 120), name="reach")
# In log evidence: keeps a threshold on the safe side of a cliff.
_CLEARANCE = 1e-5


def _observer(p: Values) -> Observer:
    return Observer(*symmetric_prior(p).fields, p["sigma_sens"])


def _inside(share: Array) -> Array:
    return np.clip(share, 1e-9, 1 - 1e-9)


def _tied(p: Values, signal: int, level: Array) -> Values:
    """With the b at which, after `signal`, q is ½ at the log evidence `level`."""
    c, d = _inside(p["c"]), _inside(p["d"])
    log_odds = np.log(c / d if signal else (1 - c) / (1 - d))
    return {**p, "b": expit(log_odds - level), "c": c, "d": d}


def _by_edge(signal: int, p: Values) -> Values:
    """After `signal`, the answer changes at the measurement `edge`."""
    return _tied(p, signal, _observer(p).log_evidence(unit(p["edge"])))


def _by_arc(signal: int, p: Values) -> Values:
    """Also with the θ_exp that puts the evidence's peak near `centre`.

    Under an almost flat prior, 1° of θ_exp moves that peak by some 10°.
    """
    centre, theta = p["centre"], np.full_like(p["centre"], np.pi / 2)
    pull = np.sin(centre) / (p["sigma_exp"] ** 2 + p["sigma_sens"] ** 2)
    for _ in range(4):
        theta = np.arctan2(np.sin(centre), np.cos(centre) * np.tanh(pull * np.sin(theta)))
    return _by_edge(signal, {**p, "theta_exp": theta, "edge": centre - p["reach"]})


def _on_the_cliff(p: Values) -> Values:
    """A signal of 0 only just never gives DOTS."""
    return _tied(p, 0, peak_log_evidence(_observer(p)) + _CLEARANCE)


def _on_both_cliffs(p: Values) -> Values:
    """And a signal of 1 only just always does."""
    observer, d = _observer(p), _inside(p["d"])
    least = np.minimum(*(observer.log_evidence(np.full_like(d, x)) for x in (1, -1))) - _CLEARANCE
    gap = peak_log_evidence(observer) + _CLEARANCE - least
    return _tied({**p, "c": expit(np.log(d / (1 - d)) - gap)}, 1, least)


def threshold_forms(model: Model) -> list[Form]:
    return [
        form(model, partial(_by_edge, 1), {"b"}, _EDGE, rounds=3),
        form(model, partial(_by_arc, 0), {"b", "theta_exp"}, _CENTRE, _REACH, rounds=3),
        form(model, partial(_by_arc, 1), {"b", "theta_exp"}, _CENTRE, _REACH, rounds=1),
        form(model, partial(_by_edge, 0), {"b"}, _EDGE),
        form(model, _on_the_cliff, {"b"}),
        form(model, _on_both_cliffs, {"b", "c"}),
    ]
