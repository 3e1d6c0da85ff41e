"""The moments of the posterior mean over the trials that get the answer DOTS."""

import numpy as np

from movingdots.circular import Array, decay, unit
from movingdots.likelihood.batches import distinct
from movingdots.likelihood.crossings import arcs_above
from movingdots.likelihood.nodes import arc, nodes_needed, whole_circle
from movingdots.likelihood.posterior import Observer
from movingdots.likelihood.resolution import Resolution
from movingdots.likelihood.two_modes import mean_moments
from movingdots.models.decisions import Decision, signals


def _by_belief(
    observer: Observer, resolution: Resolution, count: int, b: Array, c: Array, d: Array
) -> tuple[Array, Array]:
    """Weights each measurement by D(x), the mean belief q in a stimulus."""
    x, dx = whole_circle(observer, resolution, count)
    probabilities, log_odds = signals(resolution.stimuli.present, b, c, d)
    against = -log_odds[..., None] - observer.log_evidence(unit(x))[:, None]
    return x, dx * (probabilities @ (1 / (1 + decay(np.minimum(against, 200)))))


def _between(
    observer: Observer, resolution: Resolution, count: int, start: Array, stop: Array
) -> tuple[Array, Array]:
    return arc(start, stop, count)


def _maximising(fields: tuple[Array, ...], resolution: Resolution) -> Array:
    """Integrates, for each signal, over just the arc on which q > ½."""
    (*own, b, c, d), index = distinct(*fields)
    observer, stimuli = Observer(*own), resolution.stimuli
    probabilities, log_odds = signals(stimuli.present, b, c, d)
    points = nodes_needed(observer.sigma_sens, resolution.sigma_m, resolution).max()
    # Rounding lets settings whose arcs differ only in the last digits share an integral.
    ends = arcs_above(observer, -log_odds, points).round(12)
    setting, signal = np.nonzero(ends[..., 0] < ends[..., 1])
    every = np.arange(len(stimuli.directions))
    by_signal = np.zeros((len(ends), 2, len(every), len(resolution.k)), complex)
    if len(setting):
        on_arcs = [*(field[setting] for field in observer), *ends[setting, signal].T[..., None]]
        moments = mean_moments(on_arcs, every, resolution, _between)
        by_signal[setting, signal] = moments * probabilities[setting, :, signal, None]
    return (by_signal[:, 0] + by_signal[:, 1])[index, stimuli.direction_index]


def seen_moments(observer: Observer, decision: Decision, resolution: Resolution) -> Array:
    """Moment 0 is p(seen)."""
    fields = (*observer, decision.b, decision.c, decision.d)
    if decision.maximising:
        return _maximising(fields, resolution)
    return mean_moments(fields, resolution.stimuli.direction_index, resolution, _by_belief)
