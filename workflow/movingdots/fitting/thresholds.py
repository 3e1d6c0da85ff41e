"""An observer who maximises, in parameters that are the places where the answer changes.

The data fix the arcs of measurements that get the answer DOTS. As written, b and θ_exp
must then follow a narrow, curved ridge, which is straight if the arc is the parameter.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import expit, logit

from movingdots.circular import Array, unit
from movingdots.fitting.forms import Form, Rewrite, form
from movingdots.fitting.rounds import CROWDED
from movingdots.likelihood.crossings import peak_log_evidence
from movingdots.likelihood.posterior import Observer
from movingdots.models.bayes import symmetric_prior
from movingdots.models.decisions import signals
from movingdots.models.definition import Model, Values
from movingdots.models.parameters import Parameter, angle, width

_EDGES = [replace(angle(0), typical=80, name=f"edge_{signal}") for signal in (0, 1)]
_CENTRE = replace(angle(1), typical=40, name="centre")
_REACH = replace(width(0.3, 120), name="reach")
# In log evidence: keeps a threshold on the safe side of a cliff.
_CLEARANCE = 1e-5
# Scattered responses leave narrow peaks around the best, which cost little to look for.
_FINER_SWEEPS = 4
# The range of c and d in which a signal of 0, and of 1, can occur.
_RARE = 1e-9
_POSSIBLE = [(0, 1 - _RARE), (_RARE, 1)]
_ANGLES = np.linspace(0, np.pi, 721)


def _observer(p: Values) -> Observer:
    return Observer(*symmetric_prior(p).fields, p["sigma_sens"])


def _tied(p: Values, signal: int, level: Array) -> Values:
    """With the b at which, after `signal`, q is ½ at the log evidence `level`."""
    # Only that signal must be possible. The other may be proof, which no evidence outweighs.
    c, d = (np.clip(p[name], *_POSSIBLE[signal]) for name in "cd")
    log_odds = np.log(c / d if signal else (1 - c) / (1 - d))
    return {**p, "b": expit(log_odds - level), "c": c, "d": d}


def _both_tied(p: Values, after_0: Array, after_1: Array) -> Values:
    """With the b and c at which q is ½ at these levels."""
    d = np.clip(p["d"], _RARE, 1 - _RARE)
    return _tied({**p, "c": expit(logit(d) - (after_0 - after_1)), "d": d}, 0, after_0)


def _theta_for(centre: Array, p: Values) -> Array:
    """The θ_exp that puts the evidence's peak near `centre`.

    Under an almost flat prior, 1° of θ_exp moves that peak by some 10°.
    """
    sine, cosine = np.sin(centre), np.cos(centre)
    pull, own_sine = sine / (p["sigma_exp"] ** 2 + p["sigma_sens"] ** 2), np.ones(1)
    for _ in range(4):
        across = cosine * np.tanh(pull * own_sine)
        own_sine = sine / np.hypot(sine, across)
    return np.arctan2(sine, across)


def _oriented(p: Values) -> Values:
    """Signal 1 is the one that dots make likelier, or each form would cover its twin's ground."""
    swapped = p["c"] > p["d"]
    return {**p, **{name: np.where(swapped, 1 - p[name], p[name]) for name in "cd"}}


def _by_edge(signal: int, p: Values) -> Values:
    """After `signal`, the answer changes at the measurement that is its edge."""
    return _tied(_oriented(p), signal, _observer(p).log_evidence(unit(p[_EDGES[signal].name])))


def _by_arc(signal: int, p: Values) -> Values:
    """After `signal`, the answer is DOTS within `reach` of about `centre`."""
    centre, edge = p["centre"], _EDGES[signal].name
    return _by_edge(signal, {**p, "theta_exp": _theta_for(centre, p), edge: centre - p["reach"]})


def _with_proof(p: Values) -> Values:
    """A signal of 1 never comes without dots, so it gives DOTS however narrow the prior is."""
    return _by_arc(0, {**p, "c": np.zeros_like(p["d"])})


def _by_both_arcs(p: Values) -> Values:
    """Each signal has an edge of its own."""
    p = {**p, "theta_exp": _theta_for(p["centre"], p)}
    edges = np.hstack([p[edge.name] for edge in _EDGES])
    return _both_tied(p, *_observer(p).log_evidence(unit(edges)).T[..., None])


def _on_the_cliff(p: Values) -> Values:
    """A signal of 0 only just never gives DOTS."""
    return _tied(p, 0, peak_log_evidence(_observer(p)) + _CLEARANCE)


def _on_both_cliffs(p: Values) -> Values:
    """And a signal of 1 only just always does."""
    observer = _observer(p)
    least = observer.log_evidence(np.array([1, -1])).min(axis=1, keepdims=True)
    return _both_tied(p, peak_log_evidence(observer) + _CLEARANCE, least - _CLEARANCE)


def _located(signal: int, p: Values) -> Values:
    """The new parameters of one written setting, or the nearest where an arc has no edge."""
    p = _oriented(p)
    # Where the modes have merged, any centre gives a θ_exp that is too large.
    centre = np.interp(p["theta_exp"], _theta_for(_ANGLES[1:-1], p)[0], _ANGLES[1:-1])
    [evidence] = _observer(p).log_evidence(unit(_ANGLES))
    peak = evidence.argmax()
    rising, falling = slice(peak + 1), slice(None, peak - 1 if peak else None, -1)
    edges = {}
    log_odds = signals(np.ones((1, 1), bool), p["b"], p["c"], p["d"])[1]
    for edge, level in zip(_EDGES, -log_odds[0, ::-1], strict=True):
        side = rising if evidence[0] < max(level, evidence[-1]) and peak else falling
        edges[edge.name] = np.interp([[level]], evidence[side], _ANGLES[side])
    return {**p, **edges, "centre": centre, "reach": np.abs(centre - edges[_EDGES[signal].name])}


def threshold_forms(model: Model) -> list[Form]:
    """Either signal's arc is sought anywhere, in two ways. Each form then tries the best."""

    def written(rewrite: Rewrite, signal: int, without: set[str], *extra: Parameter) -> Form:
        return form(model, rewrite, {"b", *without}, *extra, locate=partial(_located, signal))

    edge = [written(partial(_by_edge, each), each, set(), _EDGES[each]) for each in (0, 1)]
    arc = [written(partial(_by_arc, each), each, {"theta_exp"}, _CENTRE, _REACH) for each in (0, 1)]
    proof = written(_with_proof, 0, {"c", "theta_exp"}, _CENTRE, _REACH)
    near = [
        *arc,
        *edge,
        written(_by_both_arcs, 0, {"c", "theta_exp"}, _CENTRE, *_EDGES),
        written(_on_the_cliff, 0, set()),
        written(_on_both_cliffs, 0, {"c"}),
        Form(model),
    ]
    return [
        *(each._replace(rounds=CROWDED) for each in (*edge, *arc, proof)),
        *(each._replace(effort_if_scattered=_FINER_SWEEPS) for each in near),
    ]
