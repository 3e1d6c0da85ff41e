"""Defines each term under the paragraph, table or figure in which it first appears."""

import re
from collections.abc import Iterator

import yaml
from markupsafe import Markup

from movingdots.figures.labels import Labels
from movingdots.figures.style import Style
from movingdots.models.definition import Model
from movingdots.pipeline.plan import Plan
from movingdots.reporting.templates import FOLDER

_BLOCK = re.compile(r"<(/?)(?:p|ul|ol|dl|div|figure|details|pre)\b[^>]*>")
_PARAMETER = re.compile(r'<var title="([^"]+)">(.*?)</var>')
_NOT_PROSE = re.compile(
    r'<span class="downloads">.*?</span>|<select>.*?</select>|<(?!/?sub>)[^>]*>', re.DOTALL
)
_ENTRY = Markup("<div><dt>{}</dt> <dd>{}.</dd></div>")


def _blocks(html: str) -> Iterator[str]:
    """The outermost ones. A sentence that ends in a colon stays with what it introduces."""
    depth = start = 0
    for tag in _BLOCK.finditer(html):
        depth += -1 if tag[1] else 1
        if depth == 0 and not html[start : tag.start()].rstrip().endswith(":"):
            yield html[start : tag.end()]
            start = tag.end()
    yield html[start:]


def _described(model: Model) -> str:
    if model.source:
        return f"a model from {model.source.name}. {model.description}".strip()
    return f"a model that {model.description[0].lower()}{model.description[1:]}"


class Glossary:
    def __init__(self, plan: Plan, labels: Labels, style: Style) -> None:
        common = yaml.safe_load((FOLDER / "terms.yaml").read_bytes())
        meanings = {
            **common,
            **{style.name(trait): common.get(trait.upper()) for trait in plan.traits},
            **{style.name(name): _described(model) for name, model in labels.models.items()},
        }
        self._undefined = {Markup.escape(term): text for term, text in meanings.items() if text}
        self._parameters: set[str] = set()

    def _new_in(self, html: str) -> list[tuple[Markup, str]]:
        prose, found = " ".join(_NOT_PROSE.sub(" ", html).split()), {}
        for term in self._undefined:
            pattern = rf"(?<!\w){re.escape(term)}s?(?![\w<])"
            if use := re.search(pattern, prose, re.IGNORECASE if term.islower() else 0):
                found[term] = use.start()
        new = [(term, self._undefined.pop(term)) for term in sorted(found, key=found.__getitem__)]
        for meaning, symbol in _PARAMETER.findall(html):
            if symbol not in self._parameters:
                self._parameters.add(symbol)
                new.append((Markup(symbol), Markup(meaning)))
        return new

    def define(self, section: str) -> Markup:
        parts = []
        for block in _blocks(section):
            entries = [_ENTRY.format(term, text.rstrip(".")) for term, text in self._new_in(block)]
            parts.append(block + f'<dl class="terms">{"".join(entries)}</dl>' * bool(entries))
        return Markup("".join(parts))
