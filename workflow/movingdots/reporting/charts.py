"""Small SVG charts. Matplotlib would take a second for each participant's page."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from movingdots.circular import Array

WIDTH, HEIGHT = 300, 120


def _round_step(top: float) -> float:
    """A round number that fits two to five times into `top`."""
    magnitude = 10 ** np.floor(np.log10(top / 2))
    return float(magnitude * max(m for m in (1, 2, 5) if m * magnitude <= top / 2 * (1 + 1e-9)))


@dataclass
class Chart:
    """Its y axis starts at 0. `chart.html.j2` draws it."""

    title: str
    x_label: str
    y_label: str
    x_range: tuple[float, float]
    guides: list[float]
    x_step: float | None = None
    series: list[tuple[str, Array, Array]] = field(default_factory=list)

    def add(self, style: str, x: ArrayLike, y: ArrayLike) -> None:
        """`style` is a class of the style sheet."""
        self.series.append((style, np.asarray(x, float), np.asarray(y, float)))

    @property
    def _top(self) -> float:
        return 1.05 * max((y.max(initial=0) for _, _, y in self.series), default=0) or 1

    def x_pixel(self, x: Array | float) -> Array:
        return np.asarray(np.interp(x, self.x_range, (0, WIDTH))).round(1)

    def _y_pixel(self, y: Array) -> Array:
        return np.interp(y, (0, self._top), (HEIGHT, 0)).round(1)

    def lines(self) -> list[tuple[str, str]]:
        return [
            (
                style,
                " ".join(map("{},{}".format, self.x_pixel(x).tolist(), self._y_pixel(y).tolist())),
            )
            for style, x, y in self.series
        ]

    def x_ticks(self) -> list[tuple[float, str]]:
        low, high = self.x_range
        ticks = np.arange(low, high + 1e-9, self.x_step or _round_step(high))
        return [
            (at, f"{tick:g}".replace("-", "\N{MINUS SIGN}"))
            for at, tick in zip(self.x_pixel(ticks), ticks, strict=True)
        ]

    def y_ticks(self) -> list[tuple[float, str]]:
        ticks = np.arange(0, self._top, _round_step(self._top))
        return [(at, f"{tick:g}") for at, tick in zip(self._y_pixel(ticks), ticks, strict=True)]
