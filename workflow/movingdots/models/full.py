"""Observers who also decide whether there were dots."""

from dataclasses import replace
from functools import partial

import numpy as np

from movingdots.circular import Array, unit
from movingdots.models.bayes import BAYES, symmetric_observer, symmetric_prior, with_lapses
from movingdots.models.crossings import arcs_above
from movingdots.models.definition import Model, Values, share
from movingdots.models.integration import Rule, arc, percept, whole_circle
from movingdots.models.maximiser_forms import with_forms
from movingdots.models.observer import Observer
from movingdots.models.task import Task

# Stands for log 0. It must outweigh any log evidence, which can fall to −6,600.
_IMPOSSIBLE = -1e5


def _log_ratio(above: Array, below: Array, log_zero: float) -> Array:
    both = np.array([above, below])
    return np.subtract(*np.log(both, out=np.full(both.shape, log_zero), where=both > 0))


def _signals(task: Task, b: Array, c: Array, d: Array) -> list[tuple[Array, Array]]:
    """For a presence signal of 1, then 0: its probability, and the log odds it gives."""
    # Where q is 0/0, an observer who was certain beforehand stays so.
    before = _log_ratio(b, 1 - b, 2 * _IMPOSSIBLE)
    return [
        (
            np.where(task.present, with_dots[:, None], without[:, None]),
            before + _log_ratio(with_dots, without, _IMPOSSIBLE),
        )
        for with_dots, without in [(d, c), (1 - d, 1 - c)]
    ]


def _probability_matching(
    observer: Observer, task: Task, count: int, b: Array, c: Array, d: Array
) -> tuple[Array, Array]:
    """Weights each measurement by D(x), the mean belief q in a stimulus."""
    x, dx = whole_circle(observer, task, count)
    log_evidence = observer.log_evidence(unit(x))
    says_dots = sum(
        probability * (1 + np.tanh((log_odds + log_evidence) / 2))[:, None] / 2
        for probability, log_odds in _signals(task, b, c, d)
    )
    return x, dx * says_dots


def _maximising(
    observer: Observer, task: Task, count: int, b: Array, c: Array, d: Array
) -> tuple[Array, Array]:
    """Integrates, for each signal, over just the arc on which q > ½."""
    probabilities, log_odds = zip(*_signals(task, b, c, d), strict=True)
    arcs = [
        arc(start, stop, count)
        for start, stop in arcs_above(observer, -np.array(log_odds), count * 2)
    ]
    weights = [p * dx for p, (_, dx) in zip(probabilities, arcs, strict=True)]
    return np.hstack([x for x, _ in arcs]), np.concatenate(weights, axis=-1)


def _detect_and_estimate(decision: Rule, p: Values, task: Task) -> Array:
    seen = percept(symmetric_observer(p), task, decision, p["b"], p["c"], p["d"])
    return with_lapses(p, seen, seen[..., :1].real * symmetric_prior(p).moments(task))


def _c_below_d(p: dict[str, float]) -> dict[str, float]:
    """Swapping the names of the two signals changes nothing that can be observed."""
    return p if p["c"] <= p["d"] else {**p, "c": 1 - p["c"], "d": 1 - p["d"]}


BAYES_FULL = Model(
    "BAYES_full",
    (*BAYES.parameters, share("b", "b", 0.35), share("c", "c", 0.08), share("d", "d", 0.85)),
    partial(_detect_and_estimate, _probability_matching),
    detects=True,
    mirror_symmetric=True,
    canonical=_c_below_d,
)


BAYES_FULL_MAX = with_forms(
    replace(BAYES_FULL, name="BAYES_full_max", percept=partial(_detect_and_estimate, _maximising))
)
