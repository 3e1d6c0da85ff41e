"""The Jinja2 environment. It escapes all text, and fails on a name that is missing."""

from urllib.parse import quote

import jinja2
from markupsafe import Markup

from movingdots.config import ROOT
from movingdots.figures import wording
from movingdots.figures.style import colour_name
from movingdots.reporting.markup import anchor, mark_columns
from movingdots.statistics import SIGNIFICANCE

_GREEK = {"theta": "θ", "sigma": "σ", "alpha": "α", "pi": "π"}
_NAMES = {
    "mean_abs_bias": "mean absolute bias",
    "mean_sd": "mean variability",
    "hallucinations": "number of hallucinations",
    "hallucinations_frequent": "hallucinations near a frequent direction",
    "mean_rt": "mean reaction time",
    "rt_ratio": "reaction time",
    "detection_ratio": "detection",
    "sd": "estimation SD (°)",
    "rt": "reaction time (s)",
    "detection": "fraction detected",
    "attraction": "bias towards a frequent direction (°)",
    "staircase_2_1": "2/1 staircase",
    "staircase_4_1": "4/1 staircase",
    "low": "low contrast",
    "none": "no stimulus",
}


def name(quantity: str) -> Markup:
    """A measure in words, or a parameter as its symbol."""
    if quantity in _NAMES:
        return Markup.escape(_NAMES[quantity])
    head, _, tail = quantity.partition("_")
    subscript = Markup("<sub>{}</sub>").format(tail.replace("_", ",")) if tail else ""
    return Markup.escape(_GREEK.get(head, head)) + subscript


def _listed(items: list[str]) -> Markup:
    *first, last = list(items) or [""]
    return Markup(" and ").join([Markup(", ").join(first), last] if first else [last])


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(ROOT / "workflow" / "report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(
    name=name,
    shown=jinja2.pass_context(lambda context, text: context["style"].name(text)),
    unit=jinja2.pass_context(lambda context, quantity: context["labels"].of(quantity).unit),
    colour_name=colour_name,
    mark_columns=mark_columns,
    listed=_listed,
    number=wording.number,
    p=wording.p_value,
    p_phrase=wording.p_phrase,
    directions=wording.directions,
    page=lambda participant: f"participants/{quote(participant)}.html",
)
TEMPLATES.tests.update(significant=lambda p: p < SIGNIFICANCE, known=lambda value: value == value)
TEMPLATES.globals.update(anchor=anchor)
