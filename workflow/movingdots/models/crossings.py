"""Where an observer's evidence for a stimulus passes a threshold.

M has one peak between 0 and π, because the von Mises kernel adds no modes. So it is
above a threshold on one arc, whose ends are the first crossings met from either side.
They are sought in cos x, in which M is smooth right up to 0 and π.
"""

import numpy as np

from movingdots.circular import Array, unit
from movingdots.models.observer import Observer

_ZOOM = np.linspace(0, 1, 17)


def _around(x: Array, index: Array, before: int, after: int) -> tuple[Array, Array]:
    """The entries of x's last axis that are some steps to either side of `index`."""
    others = np.indices(index.shape, sparse=True)
    last = x.shape[-1] - 1
    return x[*others, np.maximum(index - before, 0)], x[*others, np.minimum(index + after, last)]


def _first_rise(height: Array) -> Array:
    """The first index at which `height` reaches 0, or else that of its peak."""
    return np.minimum(height, 0).argmax(axis=-1)


def arcs_above(observer: Observer, thresholds: Array, points: int) -> Array:
    """The arcs on which the log evidence is above thresholds (threshold, setting, 1).

    Returns (threshold, start or stop, setting, 1). An arc may have no length.
    """
    scan = np.linspace(0, np.pi, points)
    log_evidence = observer.log_evidence(unit(scan))
    height = np.array([log_evidence, log_evidence[:, ::-1]]) - thresholds[:, None]
    cosines = np.broadcast_to(np.cos([scan, scan[::-1]])[:, None], height.shape)
    # Two steps wide, in case the whole arc lies between the points of the scan.
    low, high = _around(cosines, _first_rise(height), 1, 1)
    cosines = np.clip(low[..., None] + (high - low)[..., None] * _ZOOM, -1, 1)
    x = unit(np.arccos(cosines)).transpose(2, 0, 1, 3)
    log_evidence = observer.log_evidence(x.reshape(len(x), -1)).reshape(x.shape)
    height = log_evidence.transpose(1, 2, 0, 3) - thresholds[:, None]
    index = _first_rise(height)
    (low, high), (below, above) = _around(cosines, index, 1, 0), _around(height, index, 1, 0)
    rise = np.maximum(above - below, 1e-300)
    ends = np.arccos(np.clip(low + (high - low) * np.clip(-below, 0, rise) / rise, -1, 1))
    return np.where((above > 0).all(axis=1, keepdims=True), ends, 0)[..., None]


def peak_log_evidence(observer: Observer) -> Array:
    """The greatest log evidence, which the modes' pull on each other moves off θ_exp."""
    low, high = np.zeros_like(observer.pi), np.full_like(observer.pi, np.pi)
    for _ in range(4):
        x = low + (high - low) * _ZOOM
        log_evidence = observer.log_evidence(unit(x))
        low, high = (end[..., None] for end in _around(x, log_evidence.argmax(axis=-1), 1, 1))
    return log_evidence.max(axis=-1, keepdims=True)
