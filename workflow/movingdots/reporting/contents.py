"""The figures and files that a report holds, numbered and embedded as its sections ask."""

import base64
from collections.abc import Mapping
from pathlib import Path

from markupsafe import Markup
from PIL import Image

from movingdots.pipeline import catalogue

_TYPES = {".pdf": "application/pdf", ".csv": "text/csv", ".png": "image/png", ".webp": "image/webp"}


def _address(path: Path) -> str:
    return f"data:{_TYPES[path.suffix]};base64,{base64.b64encode(path.read_bytes()).decode()}"


def _says_simulated(table: Path) -> bool:
    with table.open(encoding="utf-8") as lines:
        return next(lines).endswith(",source\n") and next(lines, "").endswith(",simulated\n")


class Contents:
    def __init__(self, images: Mapping[str, Path], tables: Mapping[str, Path]) -> None:
        """Each image has its PDF beside it."""
        self.images = images
        self.figures: list[str] = []
        self._tables_shown = 0
        paths = [*(path.with_suffix(".pdf") for path in images.values()), *tables.values()]
        self._files = {path.name: path for path in paths}
        self._held: set[str] = set()

    def number_figure(self, key: str) -> int:
        self.figures.append(key)
        return len(self.figures)

    def number_table(self) -> int:
        self._tables_shown += 1
        return self._tables_shown

    def is_simulated(self, figure: str) -> bool:
        tables = (self._files.get(f"{name}.csv") for name in catalogue.FIGURES[figure].tables)
        return any(_says_simulated(path) for path in tables if path)

    def image(self, key: str) -> Markup:
        with Image.open(self.images[key]) as image:
            width, height = image.size
        return Markup('<img alt="{}" width="{}" height="{}" decoding="async" src="{}">').format(
            catalogue.FIGURES[key].title, width, height, Markup(_address(self.images[key]))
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
