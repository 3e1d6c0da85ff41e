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


OWN_MODEL = """
import numpy as np
import movingdots as md

@md.model(sigma=md.width(), alpha=md.proportion())
def OWN(trials, sigma, alpha):
    seen = md.von_mises(trials.estimate - trials.direction, sigma)
    return (1 - alpha) * seen + alpha / (2 * np.pi)
"""


def test_init_check_and_run_with_a_model_of_ones_own(installed, tmp_path):
    assert installed(tmp_path, "init").returncode == 0
    (tmp_path / "own.py").write_text(OWN_MODEL)
    config = tmp_path / "cohort.yaml"
    edited = config.read_text() + (
        "models: [NO_PRIOR, OWN]\nmodel_files: [own.py]\nrecovery: {models: []}\ntraits: []\n"
    )
    config.write_text(edited)

    again = installed(tmp_path, "init")
    assert again.returncode == 1 and "already exists" in again.stderr
    assert config.read_text() == edited

    checked = installed(tmp_path, "check").stdout
    assert "(SIMULATED data): 8 of 8" in checked and "Will fit: NO_PRIOR, OWN." in checked
    assert not (tmp_path / "results").exists()

    run = installed(tmp_path, "run", "cohort.yaml", "--cores", "1")
    assert run.returncode == 0, run.stderr
    assert "movingdots/bundled/Snakefile" in run.stdout + run.stderr
    assert "These data are simulated" in (tmp_path / "results/example/report.html").read_text()
    assert len(contents(tmp_path, "results/example/fits/*/OWN.json")) == 8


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
    for line in blocks["sh"].splitlines():
        run = installed(tmp_path, *line.split()[1:])
        assert run.returncode == 0, run.stderr
    results = tmp_path / "results" / "example"
    held_out = pd.read_csv(results / "tables" / "cross_validation.csv")
    totals = held_out.groupby("model")["heldout_loglik"].sum()
    assert (len(totals), totals.idxmax()) == (4, "BAYES"), "the example's people follow BAYES"
    assert "drawn towards the previous direction" in (results / "report.html").read_text()
