"""The real workflow, end to end, on small cohorts."""

import html
import re
from urllib.parse import unquote

import pandas as pd
import pytest

from helpers import contents, laquitaine_config, snakemake
from movingdots.models import MODELS
from movingdots.pipeline.catalogue import FIGURES, TABLES

SMALL = {"cohort": "small", "simulation": {"participants": 6}, "recovery": {"participants": 3}}

PUBLIC_COLUMNS = {
    "exclusion": "participant detection rms_error included reason",
    "measures": "participant mean_abs_bias mean_sd hallucinations "
    "hallucinations_frequent p_rel mean_rt",
    "group_comparison": "grouping measure n_1 n_2 ranksum z p",
    "temporal": "measure trials n median p",
    "fits": "participant model n k loglik bic sigma_m theta_exp",
    "recovery": "model parameter r rmse bias",
    "correlations": "trait measure n spearman_rho spearman_p robust_r robust_p kendall_tau bf01",
    "model_comparison": "model median_delta_bic p best_for protected_exceedance",
    "pooled": "participant parameter estimate lower upper",
    "trait_effects": "trait parameter slope lower upper",
}


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page.read_text())).split())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a folder's $name")
    printed = snakemake(folder, SMALL, cores=8)
    assert f"The report is {folder}/results/small/report.html" in printed
    assert "rule fit" not in printed
    return folder


def test_everything_is_written_and_labelled_as_simulated(folder):
    results = folder / "results" / "small"
    for name in FIGURES:
        assert (results / "figures" / f"{name}.png").read_bytes().startswith(b"\x89PNG")
        assert b"/CIDFontType2" in (results / "figures" / f"{name}.pdf").read_bytes()  # editable
    for name in TABLES:
        table, public = (
            pd.read_csv(results / "tables" / f"{name}.csv"),
            PUBLIC_COLUMNS.get(name, "").split(),
        )
        assert list(table.columns[: len(public)]) == public
        assert set(table["source"]) == {"simulated"}
    assert len(contents(results, "fits/*/*.json")) == 6 * len(MODELS)
    for page in [results / "report.html", *results.glob("participants/*.html")]:
        assert "These data are simulated" in words(page)


def test_the_report_stands_alone_and_its_links_work(folder):
    results = folder / "results" / "small"
    page = (results / "report.html").read_text()
    assert len(re.findall(r'src="data:image/png', page)) == page.count("src=") == len(FIGURES)
    links = [link for link in re.findall(r'href="([^"]*)"', page) if not link.startswith("data:")]
    assert len(links) > 6
    for link in links:
        assert f'id="{link[1:]}"' in page if link[0] == "#" else (results / unquote(link)).is_file()
    assert not re.search(r"\b(nan|None)\b", words(results / "report.html"))
    # Markup that was escaped twice, and sentences that ran together.
    assert not re.search(r"&lt;/?sub|[a-z]\.[A-Z]", re.sub(r'src="[^"]*"', "", page))


def test_a_second_run_does_nothing(folder):
    assert "Nothing to be done" in snakemake(folder, SMALL, cores=8)


def test_one_core_gives_the_same_results(folder, tmp_path):
    """Here for all that is random, and every model for one person."""
    results = folder / "results" / "small"
    expected = contents(results, "fits/sim001/*")
    for name in ("trait_effects", "pooled", "recovery_fits"):
        expected |= contents(results, f"tables/{name}.csv")
    snakemake(tmp_path, SMALL, *(f"results/small/{name}" for name in expected), cores=1)
    assert contents(tmp_path / "results" / "small", "[ft]*/**/*.*").items() >= expected.items()


def test_one_table_builds_only_what_it_needs(tmp_path):
    snakemake(tmp_path, SMALL, "results/small/tables/temporal.csv")
    assert not (tmp_path / "results/small/fits").exists()
    assert not (tmp_path / "results/small/tables/measures.csv").exists()


def test_fits_start_no_snakemake_of_their_own_even_without_the_profile(tmp_path):
    config = {"simulation": {"participants": 5}, "models": ["BAYES"]}
    target = "results/simulated/tables/fits.csv"
    printed = snakemake(tmp_path, config, target, "--workflow-profile", "none", "--verbose")
    assert len(list(tmp_path.glob("results/simulated/fits/*/BAYES.json"))) > 1
    assert printed.count("Building DAG") == 1
    assert "spawned job" not in printed


def test_named_targets_need_no_cohort(tmp_path):
    planning = {
        "trials": [50, 400],
        "participants": [20, 200],
        "correlation": -0.6,
        "batches": 2,
        "people_per_batch": 15,
        "cohorts_per_batch": 20,
    }
    config = {
        "planning": planning,
        "models": ["BAYES", "ADD1_m"],
        "model_recovery": {"participants": 4},
    }
    snakemake(tmp_path, config, "planning", "model_recovery")
    results = tmp_path / "results" / "simulated"
    assert not (results / "data").exists()
    assert len(contents(results, "figures/*.png")) == 3
    power = pd.read_csv(results / "tables/power.csv").set_index(["trials", "participants"])["power"]
    assert power[50, 20] < 0.5 < 0.9 < power[400, 200]
    error = pd.read_csv(results / "tables/estimation_error.csv").set_index(["parameter", "trials"])[
        "rmse"
    ]
    assert error["sigma_sens", 400] < error["sigma_sens", 50]
    assert (
        pd.read_csv(results / "tables/model_recovery.csv")
        .query("simulated == fitted")["share"]
        .min()
        >= 0.75
    )


def test_users_text_stays_text(simulated, tmp_path):
    ids = dict(
        zip(
            simulated.participants["participant"],
            ["007", "NA", "Zoë B.", "p_1.2", "a (b)", "1e3"],
            strict=True,
        )
    )
    trait, labels = "<i>$x^$ 'q\"", ["<b>$\\frac$", "_07"]
    simulated.trials.drop(columns="source").replace(ids).to_csv(
        tmp_path / "my 'trials' {1}.csv", index=False
    )
    people = (
        simulated.participants.replace(ids).rename(columns={"AQ": trait}).assign(arm=labels * 3)
    )
    people.to_csv(tmp_path / "people.csv", index=False)
    config = {
        "cohort": "my lab",
        "trials": "my 'trials' {1}.csv",
        "participants": "people.csv",
        "traits": [trait],
        "groups": ["arm"],
    }
    snakemake(tmp_path, config | {"models": ["BAYES"], "recovery": {"models": []}})
    results = tmp_path / "results" / "my lab"
    assert {path.name for path in (results / "fits").iterdir()} == set(ids.values())
    assert set(
        pd.read_csv(results / "tables/pooled.csv", dtype=str, na_filter=False)["participant"]
    ) == set(ids.values())
    assert not re.search("<[ib]>", (results / "report.html").read_text())
    text = words(results / "report.html")
    assert trait in text and labels[0] in text
    assert "data are simulated" not in text and "planted" not in text


def test_bad_input_is_one_message_and_loses_nothing(simulated, tmp_path):
    config, target = {"cohort": "lab", "trials": "trials.csv"}, "results/lab/tables/exclusion.csv"
    simulated.trials.to_csv(tmp_path / "trials.csv", index=False)
    snakemake(tmp_path, config, target)
    before = contents(tmp_path / "results/lab")
    left_out = snakemake(tmp_path, config, "results/lab/tables/correlations.csv", succeeds=False)
    assert "no questionnaire scores" in left_out.splitlines()[-1]
    assert "Did you mean 'trials'" in snakemake(tmp_path, config | {"trails": 1}, succeeds=False)
    simulated.trials.assign(rt=simulated.trials["rt"] * 1000).to_csv(
        tmp_path / "trials.csv", index=False
    )
    printed = snakemake(tmp_path, config, target, succeeds=False)
    assert re.match(r"Error: trials.csv, row \d+, column 'rt'", printed.splitlines()[-1])
    assert "Traceback" not in printed
    assert contents(tmp_path / "results/lab") == before


def test_real_data_run_to_a_report(outside_data, tmp_path):
    config = laquitaine_config(outside_data) | {
        "models": ["BAYES", "BAYES_pi", "ADD1_m", "BAYES_full"],
        "recovery": {"models": []},
    }
    snakemake(tmp_path, config)
    results = tmp_path / "results" / "laquitaine2018"
    text = words(results / "report.html")
    assert re.search(r"no trials without a stimulus:[^.]*The model BAYES_full", text)
    assert "data are simulated" not in text and "Beside the published" not in text
    assert len(contents(results, "participants/*.html")) == 7
    assert (
        list(pd.read_csv(results / "tables/model_comparison.csv")["model"]) == config["models"][:3]
    )
