"""Keeps labels from running into each other, whatever the width, font and users' names."""

import re
from itertools import pairwise
from typing import Any

from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text

_WORD = re.compile(r"(?:\\\$|\$[^$]*\$| \(.\)|[^ ])+")  # mathematics and units are not broken off
_GAP = 2 / 72  # inches between the labels of ticks
_OVERHANG = 0.1  # inches by which a label may be longer than its panel


def _wrap(text: Text, room: float, side: str) -> bool:
    """Breaks a label into lines of at most `room` pixels, and says whether it had to."""

    def length(words: str) -> float:
        text.set_text(words)
        return getattr(text.get_window_extent(), side)

    whole = text.get_text()
    if not whole or length(whole) <= room:
        return False
    lines: list[str] = []
    for paragraph in whole.split("\n"):
        first, *words = _WORD.findall(paragraph) or [""]
        lines.append(first)
        for word in words:
            if length(f"{lines[-1]} {word}") <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
    text.set_text("\n".join(lines))
    return text.get_text() != whole


def _is_number(label: Text, place: float) -> bool:
    try:
        return abs(float(label.get_text().replace("\N{MINUS SIGN}", "-")) - place) < 1e-6
    except ValueError:
        return False


def _space_ticks(axis: Axis, along: int, gap: float) -> bool:
    """Thins crowded numbers, or turns crowded names, and says whether it had to."""
    low, high = sorted(axis.get_view_interval())
    ticks = [
        (place, label)
        for label in axis.get_ticklabels()
        if label.get_text() and low <= (place := label.get_position()[along]) <= high
    ]
    spans = sorted(tuple(label.get_window_extent().get_points()[:, along]) for _, label in ticks)

    def fit(step: int) -> bool:
        return all(a[1] + gap <= b[0] for i in range(step) for a, b in pairwise(spans[i::step]))

    if fit(1):
        return False
    if all(_is_number(label, place) for place, label in ticks):
        places = [place for place, _ in ticks]
        step = next(step for step in range(2, len(places) + 1) if fit(step))
        axis.set_ticks(places[(places.index(0) if 0 in places else 0) % step :: step])
        return True
    if along == 1 or ticks[0][1].get_rotation():
        return False
    centres = [(start + end) / 2 for start, end in spans]
    tallest = max(label.get_window_extent().height for _, label in ticks)
    slanted = min(b - a for a, b in pairwise(centres)) > 1.5 * tallest
    slanted &= axis.get_ticks_position() != "top"  # type: ignore[attr-defined]
    for label in axis.get_ticklabels():
        label.set(rotation=45 if slanted else 90)
        if slanted:
            label.set(horizontalalignment="right", rotation_mode="anchor")
    return True


def make_room(figure: Figure) -> bool:
    """In a figure that has been laid out. If this is true, it needs laying out again."""
    changes = []
    panels: list[Any] = [each for ax in figure.axes if ax.axison for each in (ax, *ax.child_axes)]
    for ax in panels:
        width, height = ax.bbox.size + _OVERHANG * figure.dpi
        changes += [
            _wrap(ax.title, width, "width"),
            _wrap(ax.xaxis.label, width, "width"),
            _wrap(ax.yaxis.label, height, "height"),
            _space_ticks(ax.xaxis, 0, _GAP * figure.dpi),
            _space_ticks(ax.yaxis, 1, 0),
        ]
    return any(changes)
