"""The integral over the measurement x for any observer, as nodes and what is seen at each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from movingdots.circular import (
    NEGLIGIBLE_MOMENT,
    TAU,
    Array,
    concentration,
    decay,
    moments_needed,
    unit,
    von_mises_peak,
)
from movingdots.likelihood.any_prior import GriddedPrior, least_loss, posterior_on_grid
from movingdots.likelihood.batches import each_observer
from movingdots.likelihood.learning import learned_mean
from movingdots.likelihood.nodes import (
    even_nodes_needed,
    evenly,
    evenly_between,
    nodes_needed,
    stray,
    whole_circle,
)
from movingdots.likelihood.posterior import Observer
from movingdots.likelihood.resolution import Resolution
from movingdots.models.encodings import even
from movingdots.models.percepts import Percept
from movingdots.models.priors import Formula, Learned, TwoModes
from movingdots.models.readouts import CosineLoss, Draw

# The narrowest width, so many times, makes one panel of a posterior's grid.
_WIDTHS_A_PANEL = 3.2
# An uneven encoding crowds angles together, so its panels are narrower by this much.
_CROWDING = 2


class Quadrature(NamedTuple):
    """Angles are unit vectors. The first axis is the observer, or 1 for them all."""

    x: Array
    dx: Array
    code: Array
    """Where each stimulus lands, as (observer, stimulus)."""
    sigma_sens: Array
    outcome: Array
    """What is perceived, as (observer, node), or under a learned prior as (observer, stimulus,
    node) and of any length.

    For a drawn angle it is the posterior over `theta`, up to a factor, and for a drawn mode the
    first's chance.
    """
    theta: Array | None = None

    def weights(self) -> Array:
        """p(x | stimulus)·dx, as (observer, stimulus, node)."""
        kappa = concentration(self.sigma_sens)
        x, scale = kappa * self.x, np.log(self.dx * von_mises_peak(self.sigma_sens) + 1e-300)
        code = np.stack([self.code.real, self.code.imag, np.ones(self.code.shape)], axis=2)
        return decay(code @ np.stack([x.real, x.imag, scale - kappa], axis=1))


def _posterior_width(sigma_exp: Array, sigma_sens: Array) -> Array:
    return (concentration(sigma_exp) + concentration(sigma_sens)) ** -0.5


def _reach(sigma_sens: Array, resolution: Resolution) -> float:
    """With twice the usual e-folds, as it must not show in a numerical gradient."""
    return stray(sigma_sens.max(), max(resolution.negligible**2, NEGLIGIBLE_MOMENT))


def _two_modes(
    percept: Percept, fields: Array, some: slice, count: int, resolution: Resolution
) -> Quadrature:
    observer = Observer(*fields)
    angles, dx = whole_circle(observer, resolution, count)
    x, dx = unit(angles), dx[:, 0]
    if observer.is_symmetric:
        x, dx = np.hstack([x, x.conj()]), np.hstack([dx, dx])
    code = unit(resolution.stimuli.trials.direction[None, some])
    if percept.readout is not Draw.ANGLE:
        read = observer.positive_share if percept.readout is Draw.MODE else observer.posterior_mean
        return Quadrature(x, dx, code, observer.sigma_sens, read(x))
    narrowest = _posterior_width(observer.sigma_exp, observer.sigma_sens).min()
    moments = moments_needed(narrowest, resolution.negligible)
    grid = evenly(moments + min(moments, len(resolution.k)))[0]
    modes = concentration(observer.sigma_exp) * (grid / unit(np.array(observer[:2]))).real
    log_mass = np.logaddexp(*modes + np.log(np.array([1 - observer.pi, observer.pi]) + 1e-300))
    posterior = posterior_on_grid(log_mass, grid, observer.sigma_sens, x)
    return Quadrature(x, dx, code, observer.sigma_sens, posterior, np.angle(grid[0]))


def _learned(
    percept: Percept, fields: Array, some: slice, count: int, resolution: Resolution
) -> Quadrature:
    """Each trial has its own percepts, so it takes only the nodes within reach of its direction.

    Measurements and codes are then counted from the first of those.
    """
    (x, dx), trials, step = evenly(count), resolution.stimuli.trials, TAU / count
    reach = _reach(fields[-1], resolution)
    shown, used = trials.direction[some], int(2 * reach / step) + 2
    if 2 * used > count:  # it would save less than it costs
        outcome = learned_mean(x[0], trials, some, fields)
        return Quadrature(x, dx, unit(shown[None]), fields[-1], outcome)
    first = ((shown - reach + np.pi) // step).astype(int)
    span = x[0].take(np.arange(first.min(), first.max() + used), mode="wrap")
    windows = sliding_window_view(learned_mean(span, trials, some, fields), used, axis=2)
    outcome = windows[:, np.arange(len(shown)), first - first.min()]
    code = unit(shown - first * step)[None]
    return Quadrature(x[:, :used], dx[:, :used], code, fields[-1], outcome)


def _formula(
    percept: Percept, fields: Array, some: slice, count: int, resolution: Resolution
) -> Quadrature:
    formula, (*values, sigma_sens) = percept.prior, fields
    assert isinstance(formula, Formula)
    named = dict(zip(formula.values, values, strict=True))
    narrowest = min(np.min(width) for width in [sigma_sens, *(named[n] for n in formula.widths)])
    fineness = resolution.refinement * (1 if percept.encoding is even else _CROWDING)
    panels = TAU / (_WIDTHS_A_PANEL * narrowest) * min(fineness, 8)
    if percept.readout is Draw.ANGLE:
        panels += min(len(resolution.k), moments_needed(narrowest / 3, resolution.negligible))
    prior = GriddedPrior(
        lambda theta: formula.shape(theta, **named), len(sigma_sens), 8 * int(panels // 8 + 1)
    )
    shown = resolution.stimuli.trials.direction[some]
    on_grid = unit(np.atleast_2d(percept.encoding(prior.theta, prior.cumulative_on_grid)))
    code = np.atleast_2d(percept.encoding(shown, lambda: prior.cumulative(shown)))
    x, dx = evenly_between(code.min(), code.max(), _reach(sigma_sens, resolution), count)
    log_mass = np.log(prior.mass + 1e-308)

    def posterior(nodes: Array) -> Array:
        return posterior_on_grid(log_mass, on_grid, sigma_sens, nodes)

    if not isinstance(percept.readout, CosineLoss):
        return Quadrature(x, dx, unit(code), sigma_sens, posterior(x), prior.theta)
    parts = np.array_split(x, 1 + x.size * log_mass.size // 2_000_000, axis=1)
    best = [least_loss(posterior(part), prior.theta, percept.readout.power) for part in parts]
    return Quadrature(x, dx, unit(code), sigma_sens, np.hstack(best))


_BY_PRIOR = {TwoModes: _two_modes, Learned: _learned, Formula: _formula}


def integrated(
    percept: Percept, resolution: Resolution, total: Callable[..., Array], *extra: Array
) -> Array:
    """Applies `total(quadrature, stimuli, *extra)` to every observer among the settings.

    `extra` are further fields of theirs. The result is (setting, stimulus, ...).
    """
    prior, own = percept.prior, len(percept.prior.fields) + 1

    def needed(fields: Array) -> Array:
        sigma_sens, blur = fields[own - 1], resolution.sigma_m
        if not isinstance(prior, TwoModes):
            return even_nodes_needed(sigma_sens, blur, resolution)
        if percept.readout is Draw.ANGLE:
            return nodes_needed(
                sigma_sens, np.hypot(blur, _posterior_width(*fields[own - 2 : own])), resolution
            )
        return nodes_needed(
            sigma_sens, np.inf if percept.readout is Draw.MODE else blur, resolution
        )

    def integrate(fields: Array, some: slice, count: int) -> Array:
        quadrature = _BY_PRIOR[type(prior)](percept, fields[:own], some, count, resolution)
        return total(quadrature, some, *fields[own:])

    fields = (*prior.fields, percept.sigma_sens, *extra)
    return each_observer(fields, len(resolution.stimuli), needed, integrate)


def drawn_mode(percept: Percept, resolution: Resolution) -> Array:
    """The chance that the mode drawn is the first, as (setting, stimulus)."""
    assert isinstance(percept.prior, TwoModes)
    if (percept.prior.theta_p == percept.prior.theta_n).all():
        return percept.prior.pi
    return integrated(
        percept, resolution, lambda q, _: (q.weights() @ q.outcome[..., None])[..., 0]
    )
