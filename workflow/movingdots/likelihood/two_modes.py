"""The moments of the posterior mean under two modes, where the paper drew samples."""

from collections.abc import Iterator, Sequence

import numpy as np

from movingdots.circular import TAU, Array, concentration, decay, harmonics, unit, von_mises_peak
from movingdots.likelihood.batches import distinct
from movingdots.likelihood.nodes import Rule, nodes_needed, whole_circle
from movingdots.likelihood.posterior import Observer
from movingdots.likelihood.resolution import Resolution

# Keeps the arrays in hand within the processor's cache, and memory bounded.
_CHUNK = 40_000
_COST_OF_A_PASS = 25_000  # before any arithmetic, in the same unit


def _passes(sigma_sens: Array, resolution: Resolution) -> Iterator[tuple[Array, int]]:
    """Groups the observers that share a rule, and gives its number of nodes on a half circle.

    Those that need the same number stay together, or a numerical gradient would compare
    the errors of two rules.
    """
    needed = nodes_needed(sigma_sens, resolution.sigma_m, resolution)
    order = (-needed).argsort()
    counts = needed[order]
    while len(order):
        # Those that need fewer nodes get their own pass, if that saves more than it costs.
        saving = (counts[0] - counts) * np.arange(len(order), 0, -1)
        stop = saving.argmax()
        if (
            saving[stop] * (len(resolution.k) + len(resolution.stimuli.directions))
            < _COST_OF_A_PASS
        ):
            stop = len(order)
        yield order[:stop], counts[0]
        order, counts = order[stop:], counts[stop:]


def _rows(array: Array, some: slice) -> Array:
    """A single row stands for every setting."""
    return array[some] if len(array) > 1 else array


def _integrate(
    observer: Observer, resolution: Resolution, stimuli: Array, nodes: Array, dx: Array
) -> Array:
    """Σ dx · p(x | stimulus) · exp(ik·m(x)), for the stimuli with these indices."""
    sides, kappa = 1 + observer.is_symmetric, concentration(observer.sigma_sens)
    x = unit(nodes)
    exponent = np.empty((len(kappa), 3, x.shape[1]))
    exponent[:, 0], exponent[:, 1] = kappa * x.real, kappa * x.imag
    exponent[:, 2] = np.log(TAU * von_mises_peak(observer.sigma_sens)) - kappa
    terms = (
        resolution.stimuli.von_mises_terms[:sides, stimuli]
        .swapaxes(0, 1)
        .reshape(len(stimuli), -1, 3)
    )
    percepts, dx = observer.posterior_mean(x), dx[:, None] / TAU
    sums = np.empty((len(kappa), terms.shape[1], len(resolution.k)), complex)
    size = max(1, _CHUNK // (x.shape[1] * max(sums.shape[1:])))
    for start in range(0, len(kappa), size):
        some = slice(start, start + size)
        weights = decay(_rows(terms, some) @ exponent[some])
        weights.reshape(len(weights), sides, -1, x.shape[1])[:] *= _rows(dx, some)
        waves = np.ascontiguousarray(
            harmonics(percepts[some], len(resolution.k)).transpose(1, 2, 0)
        )
        # As pairs of reals, the cosines and the sines are summed in one matrix product.
        np.matmul(weights, waves.view(float), out=sums[some].view(float))
    if sides == 1:
        return sums
    # m(−x) = −m(x), so the other half circle adds the conjugate harmonics.
    return sums[:, : stimuli.shape[1]] + sums[:, stimuli.shape[1] :].conj()


def _directions_met(index: Array, shown: Array, observers: Array) -> Array:
    """An observer who differs by stimulus is spared the directions that they never meet."""
    meets = np.zeros((index.max() + 1, shown.max() + 1), bool)
    meets[index, shown] = True
    return np.argsort(~meets[observers])[:, : meets[observers].sum(axis=1).max()]


def mean_moments(
    fields: Sequence[Array], shown: Array, resolution: Resolution, rule: Rule = whole_circle
) -> Array:
    """The moments of m(x) as (setting, stimulus, k), weighted as `rule` says.

    The fields are an `Observer`'s, then any that the rule takes, and may differ by setting and
    by stimulus. `shown` indexes each stimulus's direction. Each distinct observer is integrated
    once, which makes the steps of a numerical gradient cheap.
    """
    table, index = distinct(*fields)
    every, own = np.arange(len(resolution.stimuli.directions)), len(Observer._fields)
    moments = np.empty((table.shape[1], len(every), len(resolution.k)), complex)
    for group, count in _passes(Observer(*table[:own]).sigma_sens[:, 0], resolution):
        columns = table[:, group]
        some = Observer(*columns[:own])
        x, dx = rule(some, resolution, count, *columns[own:])
        met = every[None]
        if index.shape[1] > 1 and dx.shape[1] == 1:
            met = _directions_met(index, shown, group)
        moments[group[:, None], met] = _integrate(some, resolution, met, x, dx)
    return moments[index, shown]
