"""Where an observer's evidence for a stimulus passes a threshold.

M has one peak between 0 and π, because the von Mises kernel adds no modes. So it is
above a threshold on one arc, whose ends are the first crossings met from either side.
They are sought in cos x, in which M is smooth right up to 0 and π.
"""

from functools import lru_cache

import numpy as np

from movingdots.circular import Array, unit
from movingdots.likelihood.posterior import Observer

_ZOOM = np.linspace(0, 1, 17)


@lru_cache(64)
def _scan(points: int) -> Array:
    return unit(np.linspace(0, np.pi, points))


def _from_cosines(cosines: Array) -> Array:
    return cosines + 1j * np.sqrt(np.abs(1 - cosines**2))


def _zoom(low: Array, high: Array) -> Array:
    return low[..., None] + (high - low)[..., None] * _ZOOM


def _first_rise(height: Array) -> Array:
    """The first index at which `height` reaches 0, or else that of its peak."""
    return np.minimum(height, 0).argmax(axis=-1)


def arcs_above(observer: Observer, thresholds: Array, points: int) -> Array:
    """The arcs on which the log evidence is above thresholds (setting, threshold).

    Returns (setting, threshold, start or stop). An arc may have no length.
    """
    scan, settings = _scan(points), len(thresholds)
    height = observer.log_evidence(scan)[:, None] - thresholds[..., None]
    index = np.empty((*thresholds.shape, 2), np.intp)
    index[..., 0], index[..., 1] = _first_rise(height), points - 1 - _first_rise(height[..., ::-1])
    # Two steps wide, in case the whole arc lies between the points of the scan.
    outer, inner = (scan.take(index + step, mode="clip").real for step in ([-1, 1], [1, -1]))
    cosines = _zoom(outer, inner).reshape(settings, -1)
    log_evidence = observer.log_evidence(_from_cosines(cosines)).reshape(*index.shape, -1)
    height = (log_evidence - thresholds[..., None, None]).reshape(-1, len(_ZOOM))
    rows, step = np.arange(len(height)), _first_rise(height)
    below, above = height[rows, np.maximum(step - 1, 0)], height[rows, step]
    back = np.where((below < 0) & (above > 0), above, 0) / np.maximum(above - below, 1e-300)
    ends = outer + (inner - outer) * (step - back).reshape(index.shape) * _ZOOM[1]
    # A search can put a threshold exactly at the evidence of 0 or π, where an arc then begins.
    exists = (above >= 0).reshape(index.shape).all(axis=-1, keepdims=True)
    return np.arccos(ends.clip(-1, 1)) * exists


def peak_log_evidence(observer: Observer) -> Array:
    """The greatest log evidence, which the modes' pull on each other moves off θ_exp."""
    x, reach = np.full_like(observer.pi, np.pi / 2), np.pi / 2
    for _ in range(4):
        # M is even, so a step past 0 or π does no harm.
        offsets = reach * (2 * _ZOOM - 1)
        log_evidence = observer.log_evidence(unit(x) * unit(offsets))
        x, reach = x + offsets[log_evidence.argmax(axis=-1, keepdims=True)], 2 * reach * _ZOOM[1]
    return log_evidence.max(axis=-1, keepdims=True)
