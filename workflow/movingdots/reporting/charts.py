"""Small SVG charts. Matplotlib would take a second for each participant's page."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from movingdots.circular import Array

_WIDTH, _HEIGHT = 600, 240  # fine enough for whole numbers, which are short to write
_NUMERALS = np.array([str(n) for n in range(_WIDTH + 1)], object)
_ROUND = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)


class XAxis(NamedTuple):
    label: str
    low: float
    high: float
    step: float


def round_up(value: float) -> float:
    magnitude = 10.0 ** math.floor(math.log10(value))
    return next(m * magnitude for m in _ROUND if m * magnitude >= value * (1 - 1e-9))


@lru_cache(1024)
def _frame(x: XAxis, y_label: str, top: float) -> str:
    marks, texts = [], []
    for tick in np.arange(x.low, x.high + 1e-9, x.step):
        at = round(_WIDTH * (tick - x.low) / (x.high - x.low))
        marks.append(f"M{at} {_HEIGHT}v8")
        texts.append(f'<text x="{at}" y="{_HEIGHT + 36}">{tick:g}</text>'.replace(">-", ">−"))
    for share in (0, 1):
        at = round(_HEIGHT * (1 - share))
        marks.append(f"M0 {at}h-8")
        texts.append(f'<text class="y" x="-14" y="{at + 8}">{share * top:g}</text>')
    labels = Markup(
        '<text x="{}" y="{}">{}</text><text transform="rotate(-90)" x="{}" y="-108">{}</text>'
    ).format(_WIDTH // 2, _HEIGHT + 72, x.label, -_HEIGHT // 2, y_label)
    return f'<path d="M0 0V{_HEIGHT}H{_WIDTH}{"".join(marks)}"/>{"".join(texts)}{labels}'


@dataclass
class Chart:
    """Its y axis starts at 0. A template shows it as it would any markup."""

    title: str
    x: XAxis
    y_label: str
    guides: list[float]
    _series: list[tuple[str, Array, Array]] = field(default_factory=list)

    def bars(self, edges: Array, heights: Array) -> None:
        outline = np.zeros(2 * len(edges))
        outline[1:-1] = heights.repeat(2)
        self._series.append(('class="bars"', edges.repeat(2), outline))

    def line(self, x: Array, y: Array, colour: str, kind: str = "curve") -> None:
        """`kind` is a class of the style sheet."""
        self._series.append((f'class="{kind}" style="stroke:{colour}"', x, y))

    def _x_pixel(self, x: Array) -> Array:
        return ((x - self.x.low) * (_WIDTH / (self.x.high - self.x.low)) + 0.5).astype(int)

    def _path(self, x: Array, y: Array, top: float) -> str:
        height = (_HEIGHT + 0.5 - y * (_HEIGHT / top)).astype(int)
        corner = np.ones(len(x), bool)
        steps = height[1:] != height[:-1]
        corner[1:-1] = steps[1:] | steps[:-1]
        points = np.empty((corner.sum(), 2), int)
        points[:, 0], points[:, 1] = self._x_pixel(x[corner]), height[corner]
        return " ".join(_NUMERALS.take(points.ravel(), mode="clip").tolist())

    def __html__(self) -> str:
        series = [each for each in self._series if len(each[1])]
        top = round_up(max((y.max() for _, _, y in series), default=0) or 1)
        paths = "".join(f'<path {look} d="M{self._path(x, y, top)}"/>' for look, x, y in series)
        guides = "".join(f"M{at} 0V{_HEIGHT}" for at in self._x_pixel(np.array(self.guides)))
        return (
            f"<figure><figcaption>{Markup.escape(self.title)}</figcaption>"
            f'<svg viewBox="-136 -16 {_WIDTH + 172} {_HEIGHT + 100}" role="img">{paths}'
            f'<path class="guide" d="{guides}"/>{_frame(self.x, self.y_label, top)}</svg></figure>'
        )
