"""What the text of one cell comes to."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

import numpy as np

_MISSING = frozenset(
    {"", "na", "n/a", "#n/a", "nan", "none", "null", "undefined", "[]", "-", "--", "."}
)
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE | re.ASCII)
_YES, _NO = {"1", "true", "yes", "y"}, {"0", "false", "no", "n"}
_ITEM = re.compile(r"""'([^']*)'|"([^"]*)"|(?:np\.\w+\()?([^\s,;()\[\]]+)""")


def tidy(text: str) -> str:
    """Without stray spaces, and with one spelling of each accent."""
    text = " ".join(text.split())
    return text if text.isascii() else unicodedata.normalize("NFC", text)


@lru_cache(4096)
def name_key(name: str) -> str:
    """What a column name comes to, whatever its case and spacing."""
    return re.sub(r"[\s_-]+", "_", tidy(name).casefold())


def value_key(value: Any) -> str:
    """What a label comes to, so that 0.06 matches '0,060' and true matches 'Yes'."""
    text = tidy(str(value))
    text = name_key(text) if np.isnan(value := number(text)) else f"{value:.12g}"
    return "1" if text in _YES else "0" if text in _NO else text


def is_missing(text: str) -> bool:
    return text.casefold() in _MISSING


def is_no_level(text: str) -> bool:
    """'none' is a level like any other, as of a medication."""
    return is_missing(text) and text.casefold() != "none"


def is_formula_error(text: str) -> bool:
    return bool(re.fullmatch(r"#[A-Z/0_]+[!?]|Err:\d+", text))


def number(text: str) -> float:
    """NaN if it is none. A comma is a decimal point."""
    if text.isascii() and text.removeprefix("-").replace(".", "", 1).isdigit():
        return float(text)  # the usual case, at a third of the cost
    text = text.replace("\N{MINUS SIGN}", "-").removesuffix("°")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else np.nan


def is_number(text: str) -> bool:
    return not np.isnan(number(text))


def is_list(text: str) -> bool:
    return text.startswith("[") and text.endswith("]")


def unlisted(text: str, choice: str | None) -> str:
    """The value in a list of one, or the first or last of a longer one if that is chosen."""
    if not is_list(text) or "[" in text[1:]:
        return text
    items = ["".join(found) for found in _ITEM.findall(text)] or [""]
    return items[-(choice == "last")] if choice or len(items) == 1 else text
