"""The `figures` setting: colours, font and display names, for figures and pages alike.

Matplotlib and seaborn are imported only to look up a font or a palette that a user names.
"""

import colorsys
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from movingdots.errors import InputError
from movingdots.pipeline.plan import Plan

BLACK, GREY, PALE = "#000000", "#8C8C8C", "#C9C9C9"
FIRST, SECOND = "C0", "C1"
"""The palette's first colours, as Matplotlib names them."""

_SHIPPED_FONT = "DejaVu Sans"  # comes with Matplotlib, so it is the same anywhere
# Okabe and Ito's colours, which colour-blind readers can tell apart, then darker ones for
# runs with many models.
_PALETTE = {
    "#0072b2": "blue",
    "#d55e00": "vermilion",
    "#009e73": "green",
    "#cc79a7": "pink",
    "#e69f00": "orange",
    "#56b4e9": "sky blue",
    "#332288": "indigo",
    "#999933": "olive",
    "#882255": "wine red",
    "#8c510a": "brown",
    "#00555a": "dark teal",
    "#aa44cc": "purple",
}
_HUES_BELOW = {
    15: "red", 45: "orange", 70: "yellow", 165: "green", 195: "teal", 255: "blue",
    305: "purple", 345: "pink", 361: "red",
}  # fmt: skip
_WHEN_DARK = {"orange": "brown", "yellow": "olive", "pink": "purple"}


def colour_name(code: str) -> str:
    """What a reader would call #rrggbb."""
    if code in _PALETTE:
        return _PALETTE[code]
    channels = [value / 255 for value in bytes.fromhex(code[1:])]
    hue, lightness, saturation = colorsys.rgb_to_hls(*channels)
    shade = "dark " if lightness < 0.3 else "light " if lightness > 0.7 else ""
    if max(channels) - min(channels) < 0.1:
        return "black" if lightness < 0.13 else "white" if lightness > 0.96 else f"{shade}grey"
    name = next(name for limit, name in _HUES_BELOW.items() if 360 * hue < limit)
    if name == "red" and lightness < 0.5 and saturation < 0.4:
        return "brown"
    return _WHEN_DARK[name] if name in _WHEN_DARK and max(channels) < 0.68 else shade + name


@dataclass(frozen=True)
class Style:
    """The `figures` setting, with the cohort whose groups and models take its colours."""

    setting: dict[str, Any]
    plan: Plan | None = None

    @cached_property
    def font(self) -> str:
        wanted = self.setting["font"]
        if wanted == _SHIPPED_FONT:
            return wanted
        from matplotlib import font_manager, get_cachedir

        installed = {name.casefold(): name for name in font_manager.get_font_names()}
        if wanted.casefold() in installed:
            return installed[wanted.casefold()]
        nearest = get_close_matches(wanted.casefold(), installed, 3, 0)
        raise InputError(
            f"figures.font: Matplotlib finds no font named {wanted!r}. The nearest names are "
            f"{', '.join(installed[name] for name in nearest)}. If you have just installed it, "
            f"delete fontlist-*.json in {get_cachedir()}."
        )

    @cached_property
    def palette(self) -> list[str]:
        """As #rrggbb."""
        wanted = self.setting["palette"]
        if wanted is None:
            return list(_PALETTE)
        import seaborn as sns

        try:
            return list(sns.color_palette(wanted).as_hex())
        except ValueError, KeyError, TypeError, IndexError:
            raise InputError(
                f"figures.palette: {wanted!r} is neither the name of a seaborn palette, such as "
                "colorblind or Set2, nor a list of colours, such as [navy, '#d55e00']. "
                "Put quotes around a colour that starts with #."
            ) from None

    def check(self) -> None:
        """Refuses an unknown font or palette, so that a run need not find out at its end."""
        _ = self.font, self.palette

    def colour(self, which: int | str) -> str:
        """#rrggbb for a place in the palette, or for one of the constants above."""
        if isinstance(which, str) and which.startswith("#"):
            return which.lower()
        return self.palette[int(str(which).removeprefix("C")) % len(self.palette)]

    def level_colour(self, grouping: str, level: str) -> str:
        """The same in every figure. Visits are the levels of "visit"."""
        assert self.plan
        levels = self.plan.levels.get(grouping) or self.plan.visits
        return self.colour(levels.index(level))

    def model_colour(self, model: str) -> str:
        """The same in every figure and page. The reference model has the first."""
        assert self.plan
        order = dict.fromkeys([self.plan.reference_model, *self.plan.models, model])
        return self.colour(list(order).index(model))

    @cached_property
    def _names(self) -> dict[str, str]:
        given = {str(key): name for key, name in self.setting["names"].items()}
        return {"background_luminance": "background luminance"} | given

    def name(self, column_or_level: object) -> str:
        """As the user wants it shown."""
        return self._names.get(str(column_or_level), str(column_or_level))
