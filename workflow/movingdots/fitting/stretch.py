"""Maps parameters to a unit cube in which a step means about as much anywhere."""

from collections.abc import Callable, Sequence

import numpy as np

from movingdots.circular import Array
from movingdots.models.definition import MAX_LOG_ODDS, Parameter, from_log_odds

Curve = Callable[[Array], Array]

# Short of π/2, at which a share's gradient would vanish on its bounds and trap a search.
_ARC = np.pi / 2 - 0.1
_ODDS_SCALE = MAX_LOG_ODDS / np.sinh(5)

# For each kind: from −1…1 to a scale on which the bounds are at the ends, and back.
_ARCSINE: tuple[Curve, Curve] = (
    lambda s: 0.5 + np.sin(_ARC * s) / (2 * np.sin(_ARC)),
    lambda share: np.arcsin((2 * share - 1) * np.sin(_ARC)) / _ARC,
)
_LOG_ODDS: tuple[Curve, Curve] = (
    lambda s: from_log_odds(_ODDS_SCALE * np.sinh(5 * s)),
    lambda share: np.arcsinh(np.log((share + 1e-30) / (1 - share + 1e-30)) / _ODDS_SCALE) / 5,
)


class Stretch:
    """Angles stay linear, widths become logarithms or square roots, and shares arcsines."""

    def __init__(self, parameters: Sequence[Parameter], roots: bool = False) -> None:
        self._shrink: np.ufunc = np.sqrt if roots else np.log
        self._grow: np.ufunc = np.square if roots else np.exp
        self._bounds = np.array([p.bounds for p in parameters], float).T
        self._widths = np.array([p.kind == "width" for p in parameters])
        self._low, high = self._shrink(self._bounds, where=self._widths, out=self._bounds.copy())
        self._span = high - self._low
        curves = [(p.kind == "share") * (1 + p.by_log_odds) for p in parameters]
        self._curves = [
            (np.flatnonzero(np.equal(curves, code)), curve)
            for code, curve in [(1, _ARCSINE), (2, _LOG_ODDS)]
            if code in curves
        ]

    def vectors(self, points: Array) -> Array:
        fraction = points.copy()
        for columns, (forward, _) in self._curves:
            fraction[..., columns] = forward(2 * points[..., columns] - 1)
        vectors = self._low + self._span * fraction
        return self._grow(vectors, where=self._widths, out=vectors).clip(*self._bounds)

    def point(self, vector: Array) -> Array:
        point = (
            self._shrink(vector, where=self._widths, out=vector.copy()) - self._low
        ) / self._span
        for columns, (_, backward) in self._curves:
            point[columns] = (backward(point[columns]) + 1) / 2
        return np.clip(point, 0, 1)
