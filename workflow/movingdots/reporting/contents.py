"""The figures, files and people's pages that a report holds, within a size that can be mailed."""

import base64
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from markupsafe import Markup
from PIL import Image

from movingdots.pipeline import catalogue
from movingdots.reporting.people import Person

LIMIT = 15_000_000
"""Bytes. The text, the figures and the table of people are kept whatever their size."""
_TEXT, _TEXT_PER_PERSON = 700_000, 800
_TYPES = {".pdf": "application/pdf", ".csv": "text/csv", ".webp": "image/webp"}
_ARTICLE = re.compile(r'<article id="([^"]+)">(.*?)</article>', re.DOTALL)
_AROUND_A_PAGE = 400
_SCALE = 0.6  # a figure of two columns then fills the width of the text


def _address(path: Path) -> str:
    return f"data:{_TYPES[path.suffix]};base64,{base64.b64encode(path.read_bytes()).decode()}"


def _embedded_size(path: Path) -> int:
    return path.stat().st_size * 4 // 3


def _says_simulated(table: Path) -> bool:
    with table.open(encoding="utf-8") as lines:
        return next(lines).endswith(",source\n") and next(lines, "").endswith(",simulated\n")


class Contents:
    def __init__(
        self,
        images: Mapping[str, Path],
        tables: Mapping[str, Path],
        people: Sequence[Person],
        pages: Path | None,
    ) -> None:
        """Each image has its PDF beside it. `pages` is the folder of people's pages."""
        self.images, self._tables = images, tables
        self.figures: list[str] = []
        self.pages: dict[str, Markup] = {}
        self.files_left_out: list[str] = []
        self._tables_shown = 0
        self._files: dict[str, Path] = {}
        self._held: set[str] = set()
        files = [*(path.with_suffix(".pdf") for path in images.values()), *tables.values()]
        room = LIMIT - _TEXT - _TEXT_PER_PERSON * len(people)
        room -= sum(map(_embedded_size, images.values()))
        if pages:  # they get half of the room, or all that the files leave
            share = max(room // 2, room - sum(map(_embedded_size, files)))
            room -= self._take_pages(people, pages, share)
        for path in sorted(files, key=_embedded_size):
            if (room := room - _embedded_size(path)) >= 0:
                self._files[path.name] = path
            else:
                self.files_left_out.append(path.name)

    def _take_pages(self, people: Sequence[Person], folder: Path, room: int) -> int:
        """The most urgent first. Returns their size."""
        used = 0
        for person in sorted(people, key=lambda person: person.urgency):
            file = (folder / f"{person.key[0]}.html").read_text(encoding="utf-8")
            page = dict(_ARTICLE.findall(file))[person.page]
            if used + (size := len(page.encode()) + _AROUND_A_PAGE) > room:
                break
            self.pages[person.page], used = Markup(page), used + size
        return used

    def number_figure(self, key: str) -> int:
        self.figures.append(key)
        return len(self.figures)

    def number_table(self) -> int:
        self._tables_shown += 1
        return self._tables_shown

    def is_simulated(self, figure: str) -> bool:
        tables = (self._tables.get(name.rstrip("?")) for name in catalogue.FIGURES[figure].tables)
        return any(_says_simulated(path) for path in tables if path)

    def image(self, key: str, title: str) -> Markup:
        with Image.open(self.images[key]) as image:
            width, height = image.size
        return Markup('<img alt="{}" width="{}" height="{}" src="{}">').format(
            title,
            *(round(_SCALE * side) for side in (width, height)),
            Markup(_address(self.images[key])),
        )

    def download(self, file: str) -> Markup:
        """The first link to a file holds it, and later ones point there."""
        if file not in self._files:
            return Markup()
        if file in self._held:
            return Markup('<a href="#file-{0}">{0}</a>').format(file)
        self._held.add(file)
        return Markup('<a id="file-{0}" download="{0}" href="{1}">{0}</a>').format(
            file, Markup(_address(self._files[file]))
        )
