"""Small passes over HTML that our own templates wrote, in which users' text is escaped."""

import re
from collections.abc import Sequence
from itertools import count

from markupsafe import Markup

_ROW_OR_CELL = re.compile(r"<(tr|td|th)\b([^>]*)>")
_INNER_LINK = re.compile(r'<a href="#([^"]*)">(.*?)</a>', re.DOTALL)


def anchor(*parts: object) -> str:
    """An id that is safe in an address, and differs whenever the parts do."""
    return "-".join(
        re.sub(r"[^A-Za-z0-9_]", lambda found: f".{ord(found[0]):x}.", str(part)) for part in parts
    )


def mark_columns(rows: str, headers: Sequence[str], text_columns: int, decides: int) -> Markup:
    """Gives each cell its column's heading and role, by which a phone lays the table out."""
    labels = [Markup.escape(Markup.escape(header).striptags()) for header in headers]
    columns, texts = count(1), set(range(1, text_columns + 1))
    for row in rows.split("<tr")[1:3]:  # the first row says which other columns are text
        cells = _ROW_OR_CELL.findall(row)
        texts |= {place for place, (_, own) in enumerate(cells, 1) if ' class="text"' in own}

    def marked(found: re.Match[str]) -> str:
        nonlocal columns
        tag, attributes = found.groups()
        if tag == "tr":
            columns = count(1)
            return found[0]
        column = next(columns)
        is_text = column in texts or ' class="text"' in attributes
        roles = " ".join(["text"] * is_text + ["decides"] * (column == decides))
        attributes = attributes.replace(' class="text"', "") + f' class="{roles}"' * bool(roles)
        if tag == "td" and 1 < column <= len(labels):
            attributes += f' data-label="{labels[column - 1]}"'
        return f"<{tag}{attributes}>"

    return Markup(_ROW_OR_CELL.sub(marked, rows))


def without_dead_links(page: str) -> str:
    """A link to a part that this report does not hold becomes plain text."""
    ids = set(re.findall(r' id="([^"]*)"', page))
    return _INNER_LINK.sub(lambda link: link[0] if link[1] in ids else link[2], page)
