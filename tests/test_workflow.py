"""The real workflow, end to end, on small cohorts."""

import html
import re
import shutil
import subprocess
import sys
import tomllib

import pandas as pd
import pytest
import yaml

from helpers import (
    ROOT,
    SMALL,
    contents,
    laquitaine_config,
    snakemake,
    snakemake_command,
    user_environment,
)
from movingdots.models import MODELS
from movingdots.pipeline.plan import Plan

PUBLIC_FIGURES = [
    *(f"supplementary_{number:02}" for number in range(1, 12)),
    *(f"article_{number:02}" for number in (3, 4, 6, 7, 8)),
]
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


@pytest.fixture
def copied(finished_run, tmp_path):
    """Its results alone, in another folder."""
    return shutil.copytree(finished_run, tmp_path / "results/small")


def test_the_public_outputs_are_written_and_labelled_as_simulated(finished_run):
    printed = (finished_run.parents[1] / "printed.txt").read_text()
    assert f"The report is {finished_run}/report.html" in printed
    assert "rule fit" not in printed
    for name in PUBLIC_FIGURES:
        assert (finished_run / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert b"/CIDFontType2" in (finished_run / f"figures/{name}.pdf").read_bytes()  # editable
    plan = Plan.load(finished_run / "work/plan.json")
    for name in {*plan.tables, *PUBLIC_COLUMNS}:
        table = pd.read_csv(finished_run / f"tables/{name}.csv")
        public = PUBLIC_COLUMNS.get(name, "").split()
        assert [column for column in table if column in public] == public
        assert set(table["source"]) == {"simulated"}
    assert set(contents(finished_run, "fits/*/*")) == {
        f"fits/{person}/{name}.json"
        for person in plan.included
        for name, model in MODELS.items()
        if model.in_paper
    }
    for page in [finished_run / "report.html", *finished_run.glob("participants/*.html")]:
        assert "These data are simulated" in words(page)


def test_a_copy_is_up_to_date_and_what_is_deleted_from_it_is_rebuilt(copied, tmp_path):
    assert "Nothing to be done" in snakemake(tmp_path, SMALL)
    before = contents(copied) | contents(copied, "figures/*")
    for name in ("tables/staircases.csv", "tables/accounting.csv", "figures/supplementary_01.pdf"):
        (copied / name).unlink()
    snakemake(tmp_path, SMALL, cores=1)
    assert contents(copied) | contents(copied, "figures/*") == before


def test_one_core_and_no_profile_give_the_same_results(finished_run, tmp_path):
    """Here for the simulations, and for one person's fits. Nothing else is built."""
    expected = contents(finished_run, "fits/sim001/BAYES_[pv]*")
    expected |= contents(finished_run, "work/recovery/BAYES/*")
    targets = [f"results/small/{name}" for name in expected]
    options = ["--workflow-profile", "none", "--verbose"]
    printed = snakemake(tmp_path, SMALL, *targets, *options, cores=1)
    assert "spawned job" not in printed
    results = tmp_path / "results/small"
    assert contents(results, "[fw]*/**/*.json").items() >= expected.items()
    assert [path.name for path in results.glob("fits/*")] == ["sim001"]
    assert not (results / "tables").exists()


def test_named_targets_need_no_cohort_and_do_not_outlive_their_settings(copied, tmp_path):
    planning = {"trials": [50], "participants": [20], "batches": 2, "people_per_batch": 10}
    config = SMALL | {"planning": planning | {"cohorts_per_batch": 5}}
    config |= {"model_recovery": {"participants": 1}}
    (elsewhere := tmp_path / "elsewhere").mkdir()
    snakemake(elsewhere, config | {"models": ["BAYES", "ADD1_m"]}, "planning", "model_recovery")
    assert not (elsewhere / "results/small/data").exists()
    made = set(contents(elsewhere / "results/small", "[tf]*/*"))
    assert {"tables/power.csv", "figures/power.png", "figures/model_recovery.png"} <= made
    shutil.copytree(elsewhere / "results/small", copied, dirs_exist_ok=True)

    snakemake(tmp_path, config, cores=1)  # with other models
    assert {name for name in made if not (copied / name).exists()} == {
        name for name in made if "model_recovery" in name
    }
    config["planning"]["correlation"] = -0.6
    assert "Removed results/small/tables/power.csv" in snakemake(tmp_path, config, cores=1)
    assert not any((copied / name).exists() for name in made)


def test_it_is_a_module_of_another_workflow(simulated, finished_run, tmp_path):
    """Twice over, the second time with a prefix."""
    simulated.trials.to_csv(tmp_path / "trials.csv", index=False)
    lab = {"cohort": "lab", "trials": "trials.csv", "models": ["NO_PRIOR"]}
    (tmp_path / "Snakefile").write_text(
        f"""
module first:
    snakefile: "{ROOT}/Snakefile"
    config: {SMALL}
use rule * from first as first_*

module second:
    snakefile: "{ROOT}/Snakefile"
    config: {lab}
    prefix: "theirs"
use rule * from second as second_*

rule all:
    default_target: True
    input: "results/small/fits/sim001/BAYES.json", "theirs/results/lab/tables/fits.csv"
    output: "both.txt"
    shell: "cat {{input}} > {{output}}"
"""
    )

    def run():
        command = [sys.executable, "-m", "snakemake", "--cores", "1"]
        options = {"cwd": tmp_path, "env": user_environment(), "text": True}
        return subprocess.check_output(command, stderr=subprocess.STDOUT, **options)

    run()
    before = (tmp_path / "both.txt").read_text()
    assert before.startswith((finished_run / "fits/sim001/BAYES.json").read_text())
    assert "sim006,NO_PRIOR" in before
    assert "Nothing to be done" in run()
    simulated.trials.query("participant != 'sim006'").to_csv(tmp_path / "trials.csv", index=False)
    run()
    assert "sim006" not in (tmp_path / "both.txt").read_text()


def test_a_dry_run_that_is_piped_into_head_ends_quietly(tmp_path):
    command = snakemake_command(tmp_path, SMALL, "--dry-run")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, env=user_environment(), **pipes) as run:
        run.stdout.close()
        assert not re.search(b"Traceback|BrokenPipe", run.stderr.read())


def test_the_conda_environment_has_what_jobs_import():
    def names(needs):
        return {re.match(r"[\w-]+", need)[0].removesuffix("-base") for need in needs}

    *conda, pip = yaml.safe_load((ROOT / "envs/movingdots.yaml").read_text())["dependencies"]
    package = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for_jobs = names(package) - {"snakemake", "jsonschema"}  # the config is checked before them
    assert names([*conda, *pip["pip"]]) - {"python", "pip"} == for_jobs


def test_users_text_stays_text_in_paths(simulated, tmp_path):
    ids = ["007", "NA", "Zoë B.", "p_1.2", "a (b)", "1e3"]
    trials = simulated.trials.drop(columns="source")
    renamed = trials.replace(dict(zip(simulated.participants["participant"], ids, strict=True)))
    renamed.to_csv(tmp_path / "my 'trials' {1}.csv", index=False)
    config = {"cohort": "my lab", "trials": "my 'trials' {1}.csv", "models": ["NO_PRIOR"]}
    snakemake(tmp_path, config, "results/my lab/tables/fits.csv", cores=1)
    results = tmp_path / "results/my lab"
    assert {path.name for path in results.glob("fits/*")} == set(ids)
    table = pd.read_csv(results / "tables/fits.csv", dtype=str, na_filter=False)
    assert set(table["participant"]) == set(ids)
    assert "source" not in table

    renamed[renamed["participant"] != "NA"].to_csv(tmp_path / config["trials"], index=False)
    snakemake(tmp_path, config, "results/my lab/tables/fits.csv", cores=1)
    assert not (results / "fits/NA").exists()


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


def test_real_people_run_to_a_report(outside_data, tmp_path):
    config = laquitaine_config(outside_data) | {"recovery": {"models": []}}
    snakemake(tmp_path, config | {"models": ["BAYES", "ADD1_m", "BAYES_full"]}, cores=1)
    results = tmp_path / "results/laquitaine2018"
    text = words(results / "report.html")
    assert "data are simulated" not in text and "Beside the published" not in text
    assert len(contents(results, "participants/*.html")) == 7
    compared = pd.read_csv(results / "tables/model_comparison.csv")["model"]
    assert set(compared) == {"BAYES", "ADD1_m"}  # no trial lacks a stimulus
