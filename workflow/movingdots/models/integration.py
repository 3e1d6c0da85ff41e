"""The integral over an observer's measurement x, which the paper replaced by sampling."""

from collections.abc import Iterator

import numpy as np

from movingdots.circular import TAU, Array, concentration, decay, harmonics, unit, von_mises_peak
from movingdots.models.batches import distinct
from movingdots.models.nodes import Rule, nodes_needed, whole_circle
from movingdots.models.observer import Observer
from movingdots.models.task import Task

# Keeps the arrays in hand within the processor's cache, and memory bounded.
_CHUNK = 40_000
_COST_OF_A_PASS = 25_000  # before any arithmetic, in the same unit


def _passes(sigma_sens: Array, task: Task) -> Iterator[tuple[Array, int]]:
    """Groups the observers that share a rule, and gives its number of nodes on a half circle.

    Those that need the same number stay together, or a numerical gradient would compare
    the errors of two rules.
    """
    needed = nodes_needed(sigma_sens, task)
    order = (-needed).argsort()
    counts = needed[order]
    while len(order):
        # Those that need fewer nodes get their own pass, if that saves more than it costs.
        saving = (counts[0] - counts) * np.arange(len(order), 0, -1)
        stop = saving.argmax()
        if saving[stop] * (len(task.k) + len(task.directions)) < _COST_OF_A_PASS:
            stop = len(order)
        yield order[:stop], counts[0]
        order, counts = order[stop:], counts[stop:]


def _rows(array: Array, some: slice) -> Array:
    """A single row stands for every setting."""
    return array[some] if len(array) > 1 else array


def _integrate(observer: Observer, task: Task, stimuli: Array, nodes: Array, dx: Array) -> Array:
    """Σ dx · p(x | stimulus) · exp(ik·m(x)), for the stimuli with these indices."""
    sides, kappa = 1 + observer.is_symmetric, concentration(observer.sigma_sens)
    x = unit(nodes)
    exponent = np.empty((len(kappa), 3, x.shape[1]))
    exponent[:, 0], exponent[:, 1] = kappa * x.real, kappa * x.imag
    exponent[:, 2] = np.log(TAU * von_mises_peak(observer.sigma_sens)) - kappa
    terms = task.von_mises_terms[:sides, stimuli].swapaxes(0, 1).reshape(len(stimuli), -1, 3)
    percepts, dx = observer.posterior_mean(x), dx[:, None] / TAU
    sums = np.empty((len(kappa), terms.shape[1], len(task.k)), complex)
    size = max(1, _CHUNK // (x.shape[1] * max(sums.shape[1:])))
    for start in range(0, len(kappa), size):
        some = slice(start, start + size)
        weights = decay(_rows(terms, some) @ exponent[some])
        weights.reshape(len(weights), sides, -1, x.shape[1])[:] *= _rows(dx, some)
        waves = np.ascontiguousarray(harmonics(percepts[some], len(task.k)).transpose(1, 2, 0))
        # As pairs of reals, the cosines and the sines are summed in one matrix product.
        np.matmul(weights, waves.view(float), out=sums[some].view(float))
    if sides == 1:
        return sums
    # m(−x) = −m(x), so the other half circle adds the conjugate harmonics.
    return sums[:, : stimuli.shape[1]] + sums[:, stimuli.shape[1] :].conj()


def _stimuli_met(index: Array, observers: Array) -> Array:
    """An observer who differs by stimulus is spared the stimuli that they never meet."""
    meets = np.zeros((index.max() + 1, index.shape[1]), bool)
    meets[index, np.arange(index.shape[1])] = True
    return np.argsort(~meets[observers])[:, : meets[observers].sum(axis=1).max()]


def percept(observer: Observer, task: Task, rule: Rule = whole_circle, *extra: Array) -> Array:
    """The moments of m(x) for each stimulus, weighted as `rule` says.

    The observer's fields may differ by setting and by stimulus. Each distinct
    observer is integrated once, which makes the steps of a numerical gradient cheap.
    """
    fields, index = distinct(*observer, *extra)
    every, own = np.arange(len(task.directions)), len(observer)
    moments = np.empty((fields.shape[1], len(every), len(task.k)), complex)
    for group, count in _passes(Observer(*fields[:own]).sigma_sens[:, 0], task):
        columns = fields[:, group]
        some = Observer(*columns[:own])
        x, dx = rule(some, task, count, *columns[own:])
        stimuli = every[None]
        if index.shape[1] > 1 and dx.shape[1] == 1:
            stimuli = _stimuli_met(index, group)
        moments[group[:, None], stimuli] = _integrate(some, task, stimuli, x, dx)
    return moments[index, every]
