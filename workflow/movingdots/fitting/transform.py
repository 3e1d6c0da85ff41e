"""Maps parameters to a unit cube in which a step means about as much anywhere."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit

from movingdots.circular import Array
from movingdots.models.parameters import Parameter

Curve = Callable[[Array], Array]

# Beyond these log odds, 1 − p has too few digits for a numerical gradient.
MAX_LOG_ODDS = 25
# Short of π/2, at which a proportion's gradient would vanish on its bounds and trap a search.
_ARC = np.pi / 2 - 0.1
_ODDS_SCALE = MAX_LOG_ODDS / np.sinh(5)

# For a proportion: from −1…1 to the share of the way between its bounds, and back.
_ARCSINE: tuple[Curve, Curve] = (
    lambda s: 0.5 + np.sin(_ARC * s) / (2 * np.sin(_ARC)),
    lambda share: np.arcsin((2 * share - 1) * np.sin(_ARC)) / _ARC,
)
_LOG_ODDS: tuple[Curve, Curve] = (
    lambda s: expit(_ODDS_SCALE * np.sinh(5 * s)),
    lambda share: np.arcsinh(np.log((share + 1e-30) / (1 - share + 1e-30)) / _ODDS_SCALE) / 5,
)


class Transform:
    """Angles stay linear, widths become logarithms or square roots, and proportions arcsines."""

    def __init__(self, parameters: Sequence[Parameter], roots: bool = False) -> None:
        self._bounds = np.array([p.bounds for p in parameters], float).T
        self._roots = np.array([roots and p.kind == "width" for p in parameters])
        self._logs = np.array([p.logarithmic for p in parameters]) & ~self._roots
        self._low, high = self._shrunk(self._bounds)
        self._span = high - self._low
        curves = [(p.kind == "proportion") * (1 + p.by_log_odds) for p in parameters]
        self._curves = [
            (np.flatnonzero(np.equal(curves, code)), curve)
            for code, curve in [(1, _ARCSINE), (2, _LOG_ODDS)]
            if code in curves
        ]

    def _shrunk(self, vectors: Array) -> Array:
        shrunk = np.log(vectors, where=self._logs, out=vectors.astype(float))
        return np.sqrt(shrunk, where=self._roots, out=shrunk)

    def vectors(self, points: Array) -> Array:
        fraction = points.copy()
        for columns, (forward, _) in self._curves:
            fraction[..., columns] = forward(2 * points[..., columns] - 1)
        vectors = self._low + self._span * fraction
        np.square(vectors, where=self._roots, out=vectors)
        return np.exp(vectors, where=self._logs, out=vectors).clip(*self._bounds)

    def point(self, vector: Array) -> Array:
        point = (self._shrunk(vector.clip(*self._bounds)) - self._low) / self._span
        for columns, (_, backward) in self._curves:
            point[..., columns] = (backward(point[..., columns]) + 1) / 2
        return np.clip(point, 0, 1)
