"""The Jinja2 environment. It escapes all text, and fails on a name that is missing."""

from functools import cache
from html import unescape
from typing import Any

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup

from movingdots.analysis.fit_quality import BAD_MISFIT, BAD_P
from movingdots.analysis.outcomes import BY_DIRECTION, MEASURES
from movingdots.config import ROOT, Settings
from movingdots.figures import wording
from movingdots.figures.labels import Label, Labels
from movingdots.figures.style import Style, colour_name
from movingdots.pipeline.plan import Plan
from movingdots.reporting.markup import anchor, mark_columns
from movingdots.reporting.people import FLAGS
from movingdots.statistics import SIGNIFICANCE

FOLDER = ROOT / "workflow" / "report"
_NAMES = {
    "rt_ratio": "reaction time",
    "detection_ratio": "detection",
    "attraction": "bias towards a frequent direction (°)",
    "staircase_2_1": "2/1 staircase",
    "staircase_4_1": "4/1 staircase",
    "low": "low contrast",
    "none": "no stimulus",
}


@cache
def _written(label: Label) -> Markup:
    symbol = Markup.escape(label.words)
    if label.symbol and not label.symbol.startswith(r"\mathrm"):
        head, _, tail = label.words.partition("_")  # one letter, or a Greek one's name
        subscript = Markup("<sub>{}</sub>").format(tail.replace("_", ",")) if tail else ""
        symbol = Markup.escape(unescape(f"&{head};") if len(head) > 1 else head) + subscript
    if label.meaning:
        symbol = Markup('<var title="{}">{}</var>').format(label.meaning, symbol)
    return symbol + (f"[{label.level}]" if label.level else "")


@jinja2.pass_context
def _name(context: Context, quantity: str) -> Markup:
    """A measure in words, or a parameter as its symbol. The glossary defines either."""
    label = context["labels"].of(quantity)
    if context["style"].name(quantity) == quantity:
        if quantity in _NAMES:
            return Markup.escape(_NAMES[quantity])
        if quantity in MEASURES or quantity in BY_DIRECTION:
            label = label._replace(words=label.words[0].lower() + label.words[1:])
    return _written(label) + f" ({label.unit})" * (quantity in BY_DIRECTION and bool(label.unit))


def _listed(items: list[str]) -> Markup:
    *first, last = list(items) or [""]
    return Markup(" and ").join([Markup(", ").join(first), last] if first else [last])


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(FOLDER),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(
    name=_name,
    shown=jinja2.pass_context(lambda context, text: context["style"].name(text)),
    unit=jinja2.pass_context(lambda context, quantity: context["labels"].of(quantity).unit),
    colour_name=colour_name,
    mark_columns=mark_columns,
    listed=_listed,
    number=wording.number,
    p=wording.p_value,
    p_phrase=wording.p_phrase,
    directions=wording.directions,
)
TEMPLATES.tests.update(significant=lambda p: p < SIGNIFICANCE, known=lambda value: value == value)
TEMPLATES.globals.update(anchor=anchor, FLAGS=FLAGS, BAD_P=BAD_P, BAD_MISFIT=BAD_MISFIT)


def shared_context(plan: Plan, settings: Settings, **more: Any) -> dict[str, Any]:
    """What every template is given, with the macros as `show`."""
    labels = Labels(settings, plan.models)
    context = {
        "plan": plan,
        "settings": settings,
        "style": Style(settings["figures"], plan),
        "labels": labels,
        "models": labels.models,
        "frequent": wording.directions(plan.frequent_directions),
        "contents": None,
        **more,
    }
    return context | {"show": TEMPLATES.get_template("macros.html.j2").make_module(context)}
