"""What each parameter, measure and panel is called, in figures and pages alike."""

import re
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from movingdots.analysis.outcomes import BY_DIRECTION, MEASURES
from movingdots.config import Settings
from movingdots.figures.style import Style
from movingdots.figures.wording import directions
from movingdots.models import available_models, parameter_named
from movingdots.models.definition import Model

if TYPE_CHECKING:
    from movingdots.analysis.responses import Panel

_WITH_LEVEL = re.compile(r"([^\[]*)(?:\[(.*)\])?", re.DOTALL)
_WITH_UNIT = re.compile(r"(.*?)(?: \((°|s)\))?$")


class Label(NamedTuple):
    words: str
    symbol: str = ""
    """TeX, for a parameter."""
    unit: str = ""
    level: str = ""
    """Of the column that a parameter is given `by`."""
    meaning: str = ""


class Labels:
    def __init__(self, settings: Settings, fitted: list[str] | None = None) -> None:
        """Where models differ on what a parameter is, those that are `fitted` decide."""
        self._settings, self._shown = settings, Style(settings["figures"]).name
        self._fitted = fitted or []
        self.of = cache(self._of)

    @cached_property
    def models(self) -> dict[str, Model]:
        available = available_models(self._settings)
        return {name: available[name] for name in self._fitted} | available

    def _of(self, quantity: str) -> Label:
        """A display name of the user's comes first, and keeps the unit."""
        if (shown := self._shown(quantity)) != quantity:
            return self._own(quantity)._replace(words=shown, symbol="", level="")
        own = self._own(quantity)
        if own.level and (shown := self._shown(own.words)) != own.words:
            return own._replace(words=shown, symbol="")
        return own

    def _own(self, quantity: str) -> Label:
        if measure := (MEASURES | BY_DIRECTION).get(quantity):
            words, unit = _WITH_UNIT.findall(measure.label)[0]
            return Label(words, unit=unit, meaning=measure.meaning)
        name, level = _WITH_LEVEL.findall(quantity)[0]
        try:
            parameter = parameter_named(name, self.models)
        except KeyError:
            return Label(quantity)
        meaning = parameter.meaning if parameter.meaning != name else ""
        return Label(name, parameter.symbol, parameter.unit, level and self._shown(level), meaning)

    def of_level(self, column: str, level: str) -> str:
        return f"{self._shown(column)} {self._shown(level)}"

    def of_panel(self, panel: Panel) -> tuple[str, str]:
        """The title and the x label of some of a sitting's responses."""
        shown = " to ".join(directions([angle]) for angle in panel.directions)
        title = self.of_level(*panel.level) if panel.level else f"Shown {shown}"
        return title, "Error (°)" if panel.of_errors else "Estimate (°)"
