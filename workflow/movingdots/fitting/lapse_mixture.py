"""The maximum-likelihood fit of (1 − α)·V(μ, σ) + α/2π, which gives bias, SD and σ_m.

Predictive checks need some 100,000 of these small fits, so cells of like size are stacked
and take their Newton steps together. A point is (μ, log κ, α), on the first axis.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from movingdots.circular import TAU, Array, concentration, decay, wrap
from movingdots.likelihood import bessel

_STARTS = 3
_CENTRES = 12
_WIDTHS = 8
_LAPSE_RATES = np.array([0.01, 0.15, 0.4, 0.7])
# A log-likelihood of −∞ would stop the search, so a lapse is never impossible.
_MIN_LAPSE = 1e-9
_MAX_STEPS = 200
_NEGLIGIBLE_GAIN = 1e-9
_BESSEL_TABLE_ERROR = 1e-7
_TRIALS_PER_STACK = 2**14  # keeps the working arrays in the processor's cache


class LapseMixture(NamedTuple):
    """Angles are in degrees. Each field is a number, or an array with one for each cell."""

    mean: Any
    sd: Any
    lapse: Any


class _Stack(NamedTuple):
    """Cells side by side, as (trial, cell). Shares sum to 1, and are 0 on the padding."""

    cos: Array
    sin: Array
    share: Array

    def take(self, cells: Array) -> _Stack:
        return _Stack(*(each.take(cells, axis=1) for each in self))


def _starts(angles: Array, share: Array, log_kappas: Array, centred: bool) -> Array:
    """The best of a grid at each of its best few widths, as (3, start, cell)."""
    cells = np.arange(angles.shape[1])
    centres = np.zeros((1, len(cells)))
    if not centred:  # any cluster of responses may hold a maximum, so quantiles are tried
        count = min(_CENTRES, len(angles))
        below = share.cumsum(axis=0) < (np.arange(count)[:, None, None] + 0.5) / count
        centres = angles[below.sum(axis=1), cells]
    # Single precision is enough to rank the grid, and three times as fast.
    cosines, weight = np.cos((angles - centres[:, None]).astype("f4")), share.astype("f4")
    heights: Array = np.empty((len(log_kappas), len(_LAPSE_RATES), *centres.shape))
    for row, kappa in zip(heights, np.exp(log_kappas), strict=True):
        bell = np.exp(np.maximum(float(kappa) * cosines - float(bessel.log_i0(kappa)), -30))
        for height, lapse in zip(row, _LAPSE_RATES.tolist(), strict=True):
            logs = np.log(bell + lapse / (1 - lapse))
            height[:] = np.einsum("ktc,tc->kc", logs, weight) + np.log(1 - lapse)
    heights = heights.reshape(len(log_kappas), -1, len(cells))
    width = np.argsort(-heights.max(axis=1), axis=0)[:_STARTS]
    rate, centre = np.divmod(heights.argmax(axis=1)[width, cells], len(centres))
    return np.array([centres[centre, cells], log_kappas[width], _LAPSE_RATES[rate]])


def _expansion(point: Array, stack: _Stack) -> Array:
    """Rows: the mean log-likelihood, its gradient (3), and minus its Hessian (3 × 3)."""

    def total(first: Array, second: Array) -> Array:
        return np.einsum("tc,tc->c", first, second)

    kappa, alpha = np.exp(point[1]), point[2]
    log_i0 = bessel.log_i0(kappa)
    expected = kappa**2 * np.exp(bessel.log_i1_over_r(kappa) - log_i0)  # of κ·cos
    x, y = kappa * np.cos(point[0]), kappa * np.sin(point[0])
    along, by_mean = stack.cos * x + stack.sin * y, stack.sin * x - stack.cos * y
    by_width = along - expected
    bell = decay(along - log_i0)  # over the uniform density, as is the mixture
    mixture = (1 - alpha) * bell + alpha
    by_lapse, bell = (1 - bell) / mixture, bell / mixture
    own = stack.share * bell * (1 - alpha)  # each trial's share that is no lapse
    doubt = stack.share * bell / mixture
    mean_doubt, width_doubt, lapsing = doubt * by_mean, doubt * by_width, stack.share * by_lapse
    slope_mean, slope_width, kept = total(own, by_mean), total(own, by_width), own.sum(axis=0)
    spread = alpha * (1 - alpha)
    mm = slope_width + kept * expected - spread * total(mean_doubt, by_mean)
    mw = -slope_mean - spread * total(mean_doubt, by_width)
    ww = kept * (kappa**2 - expected - expected**2) - slope_width
    ww -= spread * total(width_doubt, by_width)
    ml, wl, ll = mean_doubt.sum(axis=0), width_doubt.sum(axis=0), total(lapsing, by_lapse)
    height, slope_lapse = total(stack.share, np.log(mixture)), lapsing.sum(axis=0)
    return np.array(
        [height, slope_mean, slope_width, slope_lapse, mm, mw, ml, mw, ww, wl, ml, wl, ll]
    )


def _newton_step(gradient: Array, curvature: Array, free: Array, damping: Array) -> Array:
    """Solves by LDLᵀ. Pivots lose their sign, so that the step is uphill even at a saddle."""

    def pivot(value: Array, axis: int) -> Array:
        return np.abs(value) + (damping + 1e-9) * np.abs(curvature[axis, axis]) + 1e-30

    g, h = gradient * free, curvature * free * free[:, None]
    d_2 = pivot(h[2, 2], 2)
    l_02, l_12 = h[0, 2] / d_2, h[1, 2] / d_2
    d_0 = pivot(h[0, 0] - l_02 * h[0, 2], 0)
    l_10 = (h[0, 1] - l_02 * h[1, 2]) / d_0
    d_1 = pivot(h[1, 1] - l_12 * h[1, 2] - l_10**2 * d_0, 1)
    z_0 = g[0] - l_02 * g[2]
    width = (g[1] - l_12 * g[2] - l_10 * z_0) / d_1
    mean = z_0 / d_0 - l_10 * width
    return np.array([mean, width, g[2] / d_2 - l_02 * mean - l_12 * width])


def _ascend(points: Array, stack: _Stack, low: Array, high: Array) -> Array:
    """Moves each point to its maximum, by Levenberg and Marquardt's damping. Gives heights."""
    heights, moving = np.empty(points.shape[1]), np.arange(points.shape[1])
    point, here, damping = points.copy(), _expansion(points, stack), np.zeros(len(moving))
    for _ in range(_MAX_STEPS):
        gradient = here[1:4]
        free = np.where(gradient > 0, point < high, point > low)
        step = _newton_step(gradient, here[4:].reshape(3, 3, -1), free, damping)
        # A long step could leave this start's maximum for a lower one.
        of_mean, of_width, _ = np.abs(step)
        sharpness = np.exp(point[1] / 2)
        reach = np.maximum(of_mean * sharpness, of_width)
        proposal = np.clip(point + step / np.maximum(reach, 1), low, high)
        arrived = (gradient * step).sum(axis=0) <= _NEGLIGIBLE_GAIN
        points[:, moving], heights[moving] = np.where(arrived, proposal, point), here[0]
        going = np.flatnonzero(~arrived)
        if not len(going):
            break
        if len(going) < len(moving):
            moving, damping, stack = moving[going], damping[going], stack.take(going)
            point, proposal, here = point[:, going], proposal[:, going], here[:, going]
        there = _expansion(proposal, stack)
        better = there[0] > here[0] - _BESSEL_TABLE_ERROR
        point, here = np.where(better, proposal, point), np.where(better, there, here)
        damping = np.where(better, damping / 8, 4 * damping + 0.25)
    return heights


def _stacks(counts: Array) -> Iterator[Array]:
    """Cells that have trials, in sets that need little padding."""
    order = np.argsort(counts, kind="stable")
    sizes = counts[order]
    first = int(np.searchsorted(sizes, 1))
    while first < len(order):
        alike = int(np.searchsorted(sizes, 1.5 * sizes[first], "right"))
        last = min(alike, first + 1 + _TRIALS_PER_STACK // int(sizes[first]))
        yield order[first:last]
        first = last


def fit_lapse_mixtures(
    errors: Array,
    cell: Array,
    cells: int,
    weights: Array | None = None,
    sd_bounds: tuple[float, float] | None = None,
    centred: bool = False,
    period: float = 360,
) -> LapseMixture:
    """Fits errors in degrees, apart for each `cell` number below `cells`; NaN for an empty one.

    μ is held at 0 if `centred`. With `weights`, the errors are a grid and the weights a
    predicted density. By default the SD lies between 1° and half the period.
    """
    scale = TAU / period
    angles = wrap(errors, period) * scale
    order = np.argsort(cell * 2 * TAU + angles)
    counts = np.bincount(cell, minlength=cells)
    firsts = np.cumsum(counts) - counts
    narrow, wide = np.log(concentration(scale * np.array(sd_bounds or (1, period / 2))))
    reach = 0 if centred else np.inf
    low, high = np.array([[-reach, wide, _MIN_LAPSE], [reach, narrow, 1 - _MIN_LAPSE]])[..., None]
    found = np.full((3, cells), np.nan)
    for own in _stacks(counts):
        place, columns = np.arange(counts[own].max())[:, None], np.arange(len(own))
        trial = order[firsts[own] + np.minimum(place, counts[own] - 1)]
        share = (place < counts[own]) * (1.0 if weights is None else weights[trial])
        stack = _Stack(np.cos(angles[trial]), np.sin(angles[trial]), share / share.sum(axis=0))
        starts = _starts(angles[trial], stack.share, np.linspace(narrow, wide, _WIDTHS), centred)
        points = starts.reshape(3, -1)
        heights = _ascend(points, stack.take(np.tile(columns, _STARTS)), low, high)
        best = heights.reshape(_STARTS, -1).argmax(axis=0)
        found[:, own] = points.reshape(starts.shape)[:, best, columns]
    return LapseMixture(wrap(found[0]) / scale, np.exp(-found[1] / 2) / scale, found[2].round(8))


def fit_lapse_mixture(errors: Array, weights: Array | None = None, **options: Any) -> LapseMixture:
    """The same for one cell."""
    found = fit_lapse_mixtures(errors, np.zeros(len(errors), int), 1, weights, **options)
    return LapseMixture(*(float(field[0]) for field in found))


def motor_noise(errors: Array, period: float = 360) -> float:
    """σ_m, from the errors on seen high-contrast trials; both in degrees."""
    return fit_lapse_mixture(errors, centred=True, period=period).sd
