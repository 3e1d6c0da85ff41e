"""A figure of a journal's width, whose panels, letters and labels are laid out to fit."""

import io
import math
from collections.abc import Collection, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from PIL import Image

from movingdots.figures.crowding import make_room

MM_PER_INCH = 25.4
_TWO_COLUMNS = 183 / MM_PER_INCH
_NARROWEST_PANEL = 1.4  # inches
_TALLEST = 8.5
_MOST_LAYOUTS = 4
_PREVIEW_DPI = 200
_NO_DATE: dict[str, Any] = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


def _cells(
    runs: Sequence[int], across: int, wide: Collection[int]
) -> list[tuple[int, int | slice]]:
    """The row and column of each panel."""
    cells: list[tuple[int, int | slice]] = []
    row = -1
    for run in runs:
        column = across
        for _ in range(run):
            spans = len(cells) in wide
            if spans or column == across:
                row, column = row + 1, 0
            cells.append((row, slice(None) if spans else column))
            column = across if spans else column + 1
    return cells


class Sheet(Figure):
    """It keeps the theme that it was made under, and so looks the same wherever it is saved."""

    def __init__(self, width: float) -> None:
        super().__init__(figsize=(width, 1), layout="constrained")
        FigureCanvasAgg(self)
        self.theme: Any = {key: value for key, value in mpl.rcParams.items() if key != "backend"}
        self.lettered: list[Axes] = []

    def draw(self, renderer: Any) -> None:
        with mpl.rc_context(self.theme):
            super().draw(renderer)

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with mpl.rc_context(self.theme):
            super().savefig(*args, **kwargs)

    def add_panels(
        self, runs: Sequence[int], columns: int, row_height: float, wide: Collection[int] = ()
    ) -> list[Axes]:
        """Each run of panels starts a row. `columns` and `row_height` are meant for 183 mm."""
        width, meant = self.get_figwidth(), _TWO_COLUMNS / columns
        most = max(1, min(columns, int(width / _NARROWEST_PANEL)))
        # Panels stay near the size that was meant, unless they would then run off the page.
        for tried in range(max(1, min(most, int(width / (0.7 * meant)))), most + 1):
            across = math.ceil(columns / math.ceil(columns / tried))  # 4 as 2 + 2, not 3 + 1
            cells = _cells(runs, across, wide)
            rows = cells[-1][0] + 1 if cells else 1
            height = rows * row_height * min(max(math.sqrt(width / across / meant), 0.8), 1.3)
            if height <= _TALLEST:
                break
        self.set_figheight(height + 0.2)
        grid = self.add_gridspec(rows, across)
        return [self.add_subplot(grid[cell]) for cell in cells]

    def _letter(self) -> list[Annotation]:
        panels = [ax for ax in self.lettered if ax in self.axes and ax.axison]
        if not 1 < len(panels) <= len(ascii_uppercase):
            return []
        return [
            ax.annotate(
                letter, (0, 1), (-8, 6), "axes fraction", "offset points",
                fontsize="large", fontweight="bold", annotation_clip=False, gid=f"panel-{letter}",
            )
            for letter, ax in zip(ascii_uppercase, panels, strict=False)
        ]  # fmt: skip

    def finish(self) -> None:
        """Letters the panels, makes room for labels, and then holds the layout still."""
        engine, letters = self.get_layout_engine(), self._letter()
        assert engine
        for _ in range(_MOST_LAYOUTS):
            engine.execute(self)
            if not make_room(self):
                break
        self.set_layout_engine(None)  # laying out takes as long as drawing
        margins: dict[int, float] = {}
        panels: list[Any] = [letter.axes for letter in letters]
        for ax in panels:
            labels, column = ax.yaxis.get_tightbbox(), round(ax.bbox.x0)
            margin = (ax.bbox.x0 - labels.x0) * 72 / self.dpi if labels else 0
            margins[column] = max(margins.get(column, 8), margin)
        for letter, ax in zip(letters, panels, strict=True):
            letter.set_x(-margins[round(ax.bbox.x0)])


def save(figure: Figure, *paths: Path | str) -> None:
    """In the format of each path's suffix. A .webp is the report's small copy."""
    dpi = getattr(figure, "theme", mpl.rcParams)["savefig.dpi"]
    vectors: dict[str, bytes] = {}
    rasters: dict[float, Image.Image] = {}
    for path in map(Path, paths):
        buffer = io.BytesIO()
        if path.suffix in _NO_DATE:
            if path.suffix not in vectors:
                figure.savefig(buffer, format=path.suffix[1:], metadata=_NO_DATE[path.suffix])
                vectors[path.suffix] = buffer.getvalue()
            path.write_bytes(vectors[path.suffix])
            continue
        resolution = _PREVIEW_DPI if path.suffix == ".webp" else dpi
        if resolution not in rasters:
            figure.savefig(buffer, format="tiff", dpi=resolution)  # the quickest to hand over
            rasters[resolution] = Image.open(buffer).convert("RGB")
        if path.suffix == ".webp":
            few = rasters[resolution].quantize(128, Image.Quantize.MAXCOVERAGE)
            few.save(path, lossless=True, quality=10, method=1)
        else:
            rasters[resolution].save(path, dpi=(dpi, dpi), compression="tiff_lzw")
