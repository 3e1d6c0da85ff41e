"""The works that a text cites."""

import re

import yaml
from markupsafe import Markup

from movingdots.reporting.templates import FOLDER


def _bare(text: str) -> str:
    """So that "Wei and Stocker (2015)" and "Wei & Stocker, 2015" are the same."""
    return " ".join(re.sub(r"[(),.]|\band\b|&", " ", text).split()).casefold()


def cited_in(html: str) -> list[str]:
    text = _bare(Markup(html).striptags())
    entries = yaml.safe_load((FOLDER / "references.yaml").read_bytes())
    found = [full for short, full in entries.items() if f" {_bare(short)}" in f" {text}"]
    return sorted(found, key=str.casefold)


def short_citation(citation: str) -> str:
    """From "A, B & C (2018), eLife 7:1" to "A et al. (2018)"."""
    authors, _, rest = citation.partition(" (")
    first, several, _ = authors.partition(",")
    return f"{first}{' et al.' if several else ''} ({rest.partition(')')[0]})"
