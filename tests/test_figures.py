"""Every figure is fit for a journal's column."""

from itertools import combinations

import matplotlib as mpl
import pytest
from matplotlib.text import Text

from movingdots.config import load_settings
from movingdots.errors import InputError
from movingdots.figures.canvas import Sources, draw
from movingdots.figures.style import Style, colour_name
from movingdots.pipeline import catalogue
from movingdots.pipeline.plan import Plan
from movingdots.pipeline.tables import read_table


def drawn_texts(figure, monkeypatch):
    """Each text with its box, as it is really drawn."""
    texts, draw_text = {}, Text.draw

    def noting(text, renderer):
        if text.get_visible() and text.get_text().strip():
            texts[text] = text.get_window_extent(renderer)
        draw_text(text, renderer)

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", noting)
        figure.canvas.draw()
    return texts


def test_at_one_column_no_text_is_cut_off_or_covered(finished_run, monkeypatch):
    plan = Plan.load(finished_run / "work/plan.json")
    tables = {n: read_table(finished_run / f"tables/{n}.csv") for n in plan.tables}
    sources = Sources(tables, load_settings({"figures": {"width_mm": 89}}), plan)
    theme_before, faults = dict(mpl.rcParams), []
    for name in plan.figures:
        figure = draw(catalogue.FIGURES[name].drawing, sources)
        texts = drawn_texts(figure, monkeypatch)
        words = [text.get_text() for text in texts]
        assert figure.get_figwidth() * 25.4 == pytest.approx(89)
        assert "Simulated data" in words, name
        assert len(figure.lettered) < 2 or {"A", "B"} <= set(words), name
        page = figure.bbox.padded(1)
        faults += [
            (name, t)
            for t, box in texts.items()
            if not all(map(page.contains, *box.get_points().T, strict=True))
        ]
        upright = {t: box.padded(-1) for t, box in texts.items() if t.get_rotation() % 90 == 0}
        faults += [
            (name, a, b) for a, b in combinations(upright, 2) if upright[a].overlaps(upright[b])
        ]
    assert faults == []
    assert dict(mpl.rcParams) == theme_before


@pytest.mark.parametrize(
    ("setting", "remedy"),
    [({"font": "DejaVu Snas"}, "DejaVu Sans"), ({"palette": "colourblind"}, "colorblind")],
)
def test_an_unknown_font_or_palette_is_refused_with_a_remedy(setting, remedy):
    with pytest.raises(InputError, match=remedy):
        Style(load_settings({"figures": setting})["figures"]).check()


def test_colours_are_named_as_matplotlib_names_its_own():
    for name in ["blue", "orange", "green", "red", "purple", "brown", "pink", "gray"]:
        code = mpl.colors.to_hex(f"tab:{name}")
        assert colour_name(code).split()[-1] == name.replace("gray", "grey"), code
