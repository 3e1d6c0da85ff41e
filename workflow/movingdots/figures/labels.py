"""What each parameter and measure is called, in figures and pages alike."""

import re
from functools import cached_property
from typing import NamedTuple

from movingdots.analysis.outcomes import BY_DIRECTION, MEASURES
from movingdots.config import Settings
from movingdots.figures.style import Style
from movingdots.models import available_models, parameter_named
from movingdots.models.definition import Model

_WITH_LEVEL = re.compile(r"([^\[]*)(?:\[(.*)\])?", re.DOTALL)
_WITH_UNIT = re.compile(r"(.*?)(?: \((°|s)\))?$")


class Label(NamedTuple):
    words: str
    symbol: str = ""
    """TeX, for a parameter."""
    unit: str = ""
    level: str = ""
    """Of the column that a parameter is given `by`."""


class Labels:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._shown = settings, Style(settings["figures"]).name

    @cached_property
    def models(self) -> dict[str, Model]:
        return available_models(self._settings)

    def of(self, quantity: str) -> Label:
        """A display name of the user's comes first, and keeps the unit."""
        own = self._own(quantity)
        shown = self._shown(quantity)
        return own if shown == quantity else Label(shown, unit=own.unit)

    def _own(self, quantity: str) -> Label:
        if measure := (MEASURES | BY_DIRECTION).get(quantity):
            words, unit = _WITH_UNIT.findall(measure.label)[0]
            return Label(words, unit=unit)
        name, level = _WITH_LEVEL.findall(quantity)[0]
        try:
            parameter = parameter_named(name, self.models)
        except KeyError:
            return Label(quantity)
        return Label(name, parameter.symbol, parameter.unit, level and self._shown(level))
