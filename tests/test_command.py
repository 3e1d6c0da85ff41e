"""The installed command and the notebook example, away from the checkout."""

import re
import subprocess
import sys

import pandas as pd
import pytest

from helpers import ROOT, contents, user_environment


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Runs commands with a wheel's copy of movingdots, and this environment's libraries."""
    site = tmp_path_factory.mktemp("site")
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    subprocess.run([*pip, "--target", site, ROOT], check=True, capture_output=True)
    environment = user_environment() | {"PYTHONPATH": str(site)}

    def run(folder, *arguments):
        program = [] if arguments[0] == "-c" else [site / "bin" / "movingdots"]
        return subprocess.run(
            [sys.executable, *program, *arguments],
            cwd=folder,
            env=environment,
            capture_output=True,
            text=True,
        )

    return run


def test_init_never_overwrites_and_check_writes_nothing(installed, tmp_path):
    assert installed(tmp_path, "init").returncode == 0
    config = tmp_path / "cohort.yaml"
    config.write_text(edited := config.read_text() + "models: [BAYES, NO_PRIOR]\n")

    again = installed(tmp_path, "init")
    assert again.returncode == 1 and "already exists" in again.stderr
    assert config.read_text() == edited

    checked = installed(tmp_path, "check").stdout
    assert "(SIMULATED data): 8 of 8" in checked and "Will fit: BAYES, NO_PRIOR." in checked
    assert not (tmp_path / "results").exists()


def test_faults_are_one_line(installed, tmp_path):
    (tmp_path / "cohort.yaml").write_text("cohort: lab\ntrials: absent.csv\n")
    failed = installed(tmp_path, "check")
    assert failed.returncode == 1
    assert re.fullmatch(r"Error: absent.csv: no such file.*\n", failed.stderr)


def test_the_documented_notebook_example(installed, tmp_path):
    installed(tmp_path, "init")
    [example] = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "notebook.md").read_text(), re.DOTALL
    )
    run = installed(tmp_path, "-c", example)
    assert run.returncode == 0, run.stderr
    assert "sigma_sens" in run.stdout
    assert (tmp_path / "sim001.png").stat().st_size > 10_000


def test_the_documented_way_from_a_formula_to_a_comparison(installed, tmp_path):
    installed(tmp_path, "init")
    page = (ROOT / "docs" / "own-model.md").read_text()
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    (tmp_path / "my_models.py").write_text(blocks["python"])
    with (tmp_path / "cohort.yaml").open("a") as config:
        config.write(blocks["yaml"] + "recovery: {models: []}\nreference_model: SERIAL\n")
    check, run = (line.split()[1:] for line in blocks["sh"].splitlines())
    check, run = installed(tmp_path, *check), installed(tmp_path, *run, "--cores", "1")
    assert (check.returncode, run.returncode) == (0, 0), check.stderr + run.stderr
    assert "Will fit: BAYES, NO_PRIOR, SERIAL, ONE_MODE." in check.stdout
    assert "movingdots/bundled/Snakefile" in run.stdout + run.stderr
    results = tmp_path / "results" / "example"
    assert len(contents(results, "fits/*/SERIAL.json")) == 8
    held_out = pd.read_csv(results / "tables" / "cross_validation.csv")
    totals = held_out.groupby("model")["heldout_loglik"].sum()
    assert (len(totals), totals.idxmax()) == (4, "BAYES"), "the example's people follow BAYES"
    report = (results / "report.html").read_text()
    assert "drawn towards the previous direction" in report and "These data are simulated" in report
