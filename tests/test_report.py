"""The report as a co-author gets it: one file, away from its folder, in a real browser."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from helpers import ORIENTATION_TASK, ROOT, snakemake
from movingdots.pipeline import catalogue
from movingdots.pipeline.plan import Plan
from movingdots.reporting import contents
from movingdots.reporting.people import everyone

PHONE = {"width": 390, "height": 800}
AWKWARD = "<b>A&B $x$"
MODEL_FILE = '''
import numpy as np
import movingdots as md

@md.model(spread=md.width(), guess=md.proportion())
def PLAIN(trials, spread, guess):
    """Sees <i>what</i> is there."""
    seen = md.von_mises(trials.estimate - trials.direction, spread)
    return (1 - guess) * seen + guess / (2 * np.pi)
'''
OTHER = {
    "cohort": "tilt",
    "trials": "trials.csv",
    "participants": "people.csv",
    "design": ORIENTATION_TASK,
    "model_files": ["own.py"],
    "models": ["PLAIN", "NO_PRIOR"],
    "parameters": {"spread": {"by": "size"}},
    "groups": ["arm"],
    "recovery": {"models": []},
}


@pytest.fixture(scope="module")
def other_run(tmp_path_factory):
    """Orientations at two visits, a user's model, and one person who often answers at 90°."""
    folder, rng = tmp_path_factory.mktemp("other"), np.random.default_rng(5)
    names = ["007", "é (a)+1@", "crosser", "p4"]
    trials = pd.MultiIndex.from_product(
        [names, ["before", "after"], range(120)], names=["participant", "visit", "trial"]
    ).to_frame(index=False)
    trials["size"] = rng.choice(["<i>big", "small"], len(trials))
    trials["direction"] = rng.uniform(0, 180, len(trials))
    crosses = (trials["participant"] == "crosser") & (rng.random(len(trials)) < 0.45)
    trials["estimate"] = trials["direction"] + rng.normal(0, 7, len(trials)) + 90 * crosses
    trials[:-120].to_csv(folder / "trials.csv", index=False)
    people = pd.DataFrame({"participant": names, "arm": [AWKWARD, "_control"] * 2})
    people.to_csv(folder / "people.csv", index=False)
    (folder / "own.py").write_text(MODEL_FILE)
    snakemake(folder, OTHER, cores=1)
    return folder / "results" / "tilt"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def mailed(browser, tmp_path):
    """Opens a copy of a run's report, and fails on any error or request for another file."""
    problems, context = [], browser.new_context()
    context.set_default_timeout(20_000)

    def opened(results, viewport=None):
        address = shutil.copy(results / "report.html", tmp_path / "mailed.html").as_uri()
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.url.startswith((address, "data:")) or problems.append(r.url))
        if viewport:
            page.set_viewport_size(viewport)
        page.goto(address)
        return page

    yield opened
    context.close()
    assert not problems


@pytest.fixture(params=["finished_run", "other_run"])
def results(request):
    return request.getfixturevalue(request.param)


def plan_of(results):
    return Plan.load(results / "work/plan.json")


def listed(page):
    return page.locator("#people tbody tr:visible td:first-child").all_inner_texts()


def test_no_link_is_dead_and_every_claim_has_one(mailed, results):
    page = mailed(results)
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(e => e.id)")
    links = page.evaluate("[...document.links].map(a => a.getAttribute('href').slice(0, 200))")
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in links if not link.startswith("data:")} <= set(ids)
    assert page.locator(".person").count() == len(pd.read_csv(results / "tables/exclusion.csv"))
    claims = page.locator(".claims > li")
    assert claims.count() > 0
    assert claims.filter(has_not=page.locator("a")).all_inner_texts() == []


def test_each_number_in_a_link_of_the_summary_is_where_it_leads(mailed, results):
    links = mailed(results).evaluate(
        """[...document.querySelectorAll('.claims a')].map(a =>
            [a.textContent, document.getElementById(a.hash.slice(1)).innerText])"""
    )
    quoted = [(n, there) for text, there in links for n in re.findall(r"\d+\.\d+", text)]
    assert quoted
    assert [(n, there) for n, there in quoted if n not in there] == []


def test_the_text_has_no_leftovers(mailed, results):
    text = mailed(results).evaluate(
        """() => { document.querySelectorAll('script, style, pre').forEach(e => e.remove());
            document.querySelectorAll('li, td, dd, h3, p').forEach(e => e.append(' '));
            return document.body.textContent }"""
    )
    leftovers = (
        r"\b(?:nan|None|inf)\b|&(?:amp|lt|#39);|</?(?:sub|var|span|a)\b|[a-z)]{2}\.[A-Z][a-z]"
    )
    assert re.findall(rf".{{0,30}}(?:{leftovers}).{{0,30}}", text) == []


def test_every_figure_and_table_can_be_downloaded(mailed, finished_run):
    page, plan = mailed(finished_run), plan_of(finished_run)
    offered = set(
        page.evaluate("[...document.querySelectorAll('a[download]')].map(a => a.download)")
    )
    assert offered == {f"{n}.pdf" for n in plan.figures} | {f"{n}.csv" for n in plan.tables}
    assert page.locator("#list-of-figures + ol > li").count() == len(plan.figures)
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * len(
        plan.figures
    )
    assert page.locator("#further").count() == 0
    for place, file in [
        ("#figure-article_03", "figures/article_03.pdf"),
        ("#files", "tables/fits.csv"),
    ]:
        with page.expect_download() as download:
            page.click(f"{place} a[download='{file.partition('/')[2]}']")
        assert download.value.path().read_bytes() == (finished_run / file).read_bytes()


def test_the_worst_fitted_are_found_and_stepped_through(mailed, finished_run):
    page = mailed(finished_run, {"width": 1100, "height": 400})
    quality = pd.read_csv(finished_run / "tables/fit_quality.csv")
    misfit = quality.set_index("participant")["misfit"].round(3)
    page.click("#people th:has-text('Misfit')")
    order = listed(page)
    assert misfit[order[: len(misfit)]].tolist() == sorted(misfit, reverse=True)

    link = page.locator("#people tbody a").nth(8)
    link.scroll_into_view_if_needed()
    place = link.bounding_box()
    link.click()
    for step, expected in [("Next", 9), ("Previous", 8), ("Previous", 7)]:
        page.click(f".person:visible >> text={step}")
        expect(page.locator(".person:visible h2")).to_contain_text(order[expected])
    page.click(".person:visible .back")
    expect(page.locator(".person:visible")).to_have_count(0)
    assert link.bounding_box() == place
    assert listed(page) == order

    page.fill(".filters input", order[3])
    assert listed(page) == [order[3]]


def test_a_badly_fitted_person_is_flagged_at_each_visit(mailed, other_run):
    page = mailed(other_run)
    page.select_option(".filters select", "fitted_badly")
    flagged = pd.read_csv(other_run / "tables/fit_quality.csv").query("fitted_badly")
    assert listed(page) == list(flagged["participant"])
    assert listed(page).count("crosser") == 2
    page.locator("#people tbody a:visible").first.click()
    expect(page.locator(".person:visible [rel=prev]")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".person:visible h2")).to_contain_text("crosser, visit after")
    assert "size <i>big" in page.inner_text(".person:visible")


def test_users_text_stays_text(mailed, other_run):
    page = mailed(other_run)
    assert page.locator("b, i").count() == 0
    assert AWKWARD in page.inner_text("#people")
    assert "Sees <i>what</i> is there." in page.inner_text("#methods")
    page.click("#people >> text=é (a)+1@")
    expect(page.locator(".person:visible h2")).to_contain_text("é (a)+1@")


def test_another_design_is_not_told_what_it_lacks(mailed, other_run):
    text = mailed(other_run).inner_text("main").partition("Settings and versions\nMade")[0]
    assert "orientations" in text
    assert (
        re.findall(r"(?i).{0,30}(?:BAYES\b|hallucinat|staircase|burn-in|frequent dir)", text) == []
    )


def test_terms_are_defined_where_they_first_appear(mailed, finished_run):
    page = mailed(finished_run)
    blocks = page.evaluate(
        """[...document.querySelectorAll('main section > :not(h2, h3)')].map(e =>
            [e.innerText, [...e.querySelectorAll('dt')].map(term => term.innerText)])"""
    )
    for term in [*plan_of(finished_run).models, "AQ", "RISC", "SPQ", "BIC", "σsens", "misfit"]:
        first = next(i for i, (text, _) in enumerate(blocks) if re.search(rf"\b{term}\b", text))
        [defined] = [i for i, (_, terms) in enumerate(blocks) if term in terms]
        assert defined - first in (0, 1, 2), term


def test_the_methods_name_what_ran_and_list_what_they_cite(mailed, results):
    page, plan = mailed(results), plan_of(results)
    text = " ".join(page.locator("#methods > p").all_inner_texts())
    assert [model for model in plan.models if model not in text] == []
    assert "SWITCH" not in text
    cited = re.findall(
        r"([A-Z][\w-]+)(?: et al\.| (?:&|and) [\w'’-]+)?,? \(?((?:19|20)\d\d)\b", text
    )
    references = page.locator(".references li").all_inner_texts()
    assert cited
    assert [c for c in cited if not any(c[0] in r and c[1] in r for r in references)] == []


def test_the_manual_lists_every_figure_table_and_column(results):
    manual = (ROOT / "docs/outputs.md").read_text()
    assert [n for n in catalogue.FIGURES | catalogue.TABLES if f"`{n}`" not in manual] == []
    for name in set(plan_of(results).tables) - {"fits", "participants"}:
        row = re.findall(rf"^\| `{name}` \| `([^`]*)`", manual, re.MULTILINE)[-1]
        columns = set(pd.read_csv(results / f"tables/{name}.csv", nrows=0)) - {"visit", "source"}
        assert columns <= set(row.split(", ")), name


def test_everyone_who_was_read_is_counted(mailed, finished_run):
    page = mailed(finished_run)
    for unit, file in [("rows", "trials"), ("people", "participants")]:
        counts = page.locator(f"#account-{unit} td:last-child").all_inner_texts()
        total = sum(int(count.replace(",", "")) for count in counts)
        assert total == len(pd.read_csv(finished_run / f"data/{file}.csv"))


BEYOND_THE_EDGE = """[...document.querySelectorAll('td, th, img, svg, p, li, pre')]
    .filter(e => e.getBoundingClientRect().right > innerWidth + 1).map(e => e.textContent)"""


def test_nothing_is_out_of_sight_on_a_phone(mailed, results):
    page = mailed(results, PHONE)
    assert page.evaluate(BEYOND_THE_EDGE) == []
    page.locator("#people tbody a").first.click()
    assert page.evaluate(BEYOND_THE_EDGE) == []


def test_it_prints_whole_or_one_person(mailed, finished_run):
    page = mailed(finished_run, {"width": 658, "height": 900})  # A4 within its margins
    page.emulate_media(media="print")
    assert page.evaluate(BEYOND_THE_EDGE) == []
    assert page.locator(".person:visible, .filters:visible, .downloads:visible").count() == 0
    assert page.pdf().count(b"/Type /Page\n") > 10
    page.locator("#people tbody a").first.click()
    assert 1 <= page.pdf().count(b"/Type /Page\n") <= 3


def test_a_page_in_the_folder_leads_back_to_its_row(browser, other_run):
    page = browser.new_page()
    page.goto((other_run / "participants/crosser.html").as_uri())
    assert page.locator("article").count() == 2
    page.click("text=Back to the report")
    expect(page.locator("tr:target")).to_contain_text("crosser")
    page.close()


def test_with_too_little_room_the_flagged_keep_their_pages(other_run, monkeypatch):
    tables = {path.stem: path for path in other_run.glob("tables/*.csv")}
    read = {name: pd.read_csv(tables[name], dtype={"participant": str}) for name in tables}
    people = everyone(plan_of(other_run), read["exclusion"], read["fit_quality"])

    def held():
        return contents.Contents({}, tables, people, other_run / "participants")

    assert len(held().pages) == 7
    assert not held().files_left_out
    monkeypatch.setattr(contents, "LIMIT", 790_000)
    assert 2 <= len(pages := list(held().pages)) < 7
    assert set(pages[:2]) == {"person-crosser-before", "person-crosser-after"}


def test_the_figures_setting_redraws_and_does_nothing_else(mailed, other_run, tmp_path):
    folder = shutil.copytree(other_run.parents[1], tmp_path / "lab")
    results = folder / "results/tilt"

    def written():
        files = [*results.glob("tables/*"), *results.glob("fits/*/*/*")]
        return {path: path.stat().st_mtime_ns for path in files}

    before = written()
    look = {"width_mm": 89, "dpi": 300, "formats": ["svg", "tiff"], "font": "DejaVu Serif"}
    look |= {"palette": ["#800080", "#008000"], "names": {"_control": "Controls"}}
    snakemake(folder, OTHER | {"figures": look}, cores=1)
    assert written() == before
    assert {path.suffix for path in results.glob("figures/*")} == {".svg", ".tiff"}
    assert Image.open(results / "figures/groups.tiff").width == int(89 / 25.4 * 300)
    drawn = (results / "figures/groups.svg").read_text()
    for part in ["#800080", "#008000", "DejaVu Serif", ">Controls", "&lt;b&gt;A&amp;B $x$"]:
        assert part in drawn
    caption = mailed(results).inner_text("#figure-groups figcaption")
    assert re.search(r"\$x\$ in dark purple and Controls in dark green", caption)
