"""Observers who also decide whether there were dots."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from movingdots.circular import Array, decay, unit
from movingdots.models.bayes import BAYES, symmetric_observer, symmetric_prior, with_lapses
from movingdots.models.crossings import arcs_above
from movingdots.models.definition import Model, Values, share
from movingdots.models.integration import percept
from movingdots.models.maximiser_forms import with_forms
from movingdots.models.nodes import arc, nodes_needed, whole_circle
from movingdots.models.observer import Observer
from movingdots.models.task import Task

# Stands for log 0. It must outweigh any log evidence, which can fall to −6,600.
_IMPOSSIBLE = -1e5


def _log(shares: Array, log_zero: float) -> Array:
    return np.log(shares, out=np.full(shares.shape, log_zero), where=shares > 0)


def _signals(task: Task, b: Array, c: Array, d: Array) -> tuple[Array, Array]:
    """For a presence signal of 1, then 0: its probability, and the log odds it gives.

    They are (setting, stimulus, signal) and (setting, signal).
    """
    chances = np.array([[d, c], [1 - d, 1 - c]])[..., 0].transpose(1, 2, 0)
    with_dots, without = _log(chances, _IMPOSSIBLE)
    # Where q is 0/0, an observer who was certain beforehand stays so.
    expected, unexpected = _log(np.array([b, 1 - b]), 2 * _IMPOSSIBLE)
    log_odds = (expected - unexpected) + (with_dots - without)
    return np.where(task.present, *chances[:, :, None]), log_odds


def _by_belief(
    observer: Observer, task: Task, count: int, b: Array, c: Array, d: Array
) -> tuple[Array, Array]:
    """Weights each measurement by D(x), the mean belief q in a stimulus."""
    x, dx = whole_circle(observer, task, count)
    probabilities, log_odds = _signals(task, b, c, d)
    against = -log_odds[..., None] - observer.log_evidence(unit(x))[:, None]
    return x, dx * (probabilities @ (1 / (1 + decay(np.minimum(against, 200)))))


def _probability_matching(p: Values, task: Task) -> Array:
    return percept(symmetric_observer(p), task, _by_belief, p["b"], p["c"], p["d"])


def _between(
    observer: Observer, task: Task, count: int, start: Array, stop: Array
) -> tuple[Array, Array]:
    return arc(start, stop, count)


def _maximising(p: Values, task: Task) -> Array:
    """Integrates, for each signal, over just the arc on which q > ½."""
    # A parameter that differs by stimulus makes a setting of each of its values.
    fields = np.array(np.broadcast_arrays(*symmetric_observer(p), p["b"], p["c"], p["d"]))
    *own, b, c, d = fields.reshape(len(fields), -1, 1)
    observer = Observer(*own)
    probabilities, log_odds = _signals(task, b, c, d)
    points = nodes_needed(observer.sigma_sens, task).max()
    # Rounding lets settings whose arcs differ only in the last digits share an integral.
    ends = arcs_above(observer, -log_odds, points).round(12)
    setting, signal = np.nonzero(ends[..., 0] < ends[..., 1])
    by_signal = np.zeros((len(ends), 2, len(task.directions), len(task.k)), complex)
    if len(setting):
        on_arcs = Observer(*(field[setting, None] for field in observer))
        start, stop = ends[setting, signal].T[..., None, None]
        moments = percept(on_arcs, task, _between, start, stop)
        by_signal[setting, signal] = moments * probabilities[setting, :, signal, None]
    seen = (by_signal[:, 0] + by_signal[:, 1]).reshape(*fields.shape[1:3], -1, len(task.k))
    return seen[:, np.arange(seen.shape[1]), np.arange(seen.shape[2])]


def _detect_and_estimate(decision: Callable[[Values, Task], Array], p: Values, task: Task) -> Array:
    seen = decision(p, task)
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
