"""Participant ids and group labels, which end up in paths and spreadsheets."""

import re

from movingdots.circular import Array
from movingdots.data import limits
from movingdots.data.sheet import Sheet

ID_HEADERS = ("participant", "participant_id")
ID_RULE = (
    "cannot name a folder. Start with a letter or digit, use only letters, digits, spaces and "
    f". _ - + @ ( ), without '..', and keep to {limits.MAX_NAME_LENGTH} characters."
)
FORMULA_RULE = "would run as a formula in a spreadsheet. Remove its first character."


def is_safe_id(text: str) -> bool:
    short = len(text) <= limits.MAX_NAME_LENGTH and len(text.encode()) < 200
    return short and ".." not in text and bool(re.fullmatch(r"\w[\w .+@()-]*", text))


def is_formula(text: str) -> bool:
    return bool(re.match(r"[=@]|[-+](?![\d.]*$)", text))


def read_ids(sheet: Sheet, role: str = "participant") -> Array:
    """The labels of participants, visits or runs."""
    sheet.refuse(~sheet.map(role, bool), role, f"names no {role}. Give every row one.")
    if role != "run":
        sheet.refuse(~sheet.map(role, is_safe_id), role, ID_RULE)
    return sheet.text(role)


def loose_id(text: str) -> str:
    """The same for ids that probably mean one person, such as 7, 007 and sub-07."""
    text = re.sub(r"^(sub|ses|run)-|\.0$", "", text.casefold())
    return re.sub(r"(?<!\d)0+(?=\d)", "", text)


def natural_order(text: str) -> tuple[list[tuple[int, str]], str]:
    """A sort key that puts p2 before p10."""
    parts = re.findall(r"(\d+)|(\D+)", text)
    return [(int(digits), "") if digits else (-1, word.casefold()) for digits, word in parts], text
