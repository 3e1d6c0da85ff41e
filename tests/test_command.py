"""The installed command and the notebook example, away from the checkout."""

import re
import subprocess
import sys

import pytest

from helpers import ROOT, user_environment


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


def test_init_check_and_run(installed, tmp_path):
    assert installed(tmp_path, "init").returncode == 0
    config = tmp_path / "cohort.yaml"
    config.write_text(
        config.read_text().replace("# models: [BAYES, BAYES_P]", "models: [BAYES]")
        + "recovery: {models: []}\n"
    )

    again = installed(tmp_path, "init")
    assert again.returncode == 1 and "already exists" in again.stderr
    assert "models: [BAYES] " in config.read_text()

    checked = installed(tmp_path, "check").stdout
    assert "(SIMULATED data): 8 of 8" in checked and "Will fit: BAYES." in checked
    assert "Left out: Supplementary Figure 10" in checked
    assert not (tmp_path / "results").exists()

    assert installed(tmp_path, "run", "--dry-run").returncode == 0
    assert not (tmp_path / "results/example/tables").exists()
    run = installed(tmp_path, "run", "cohort.yaml", "--cores", "2")
    assert run.returncode == 0, run.stderr
    assert "These data are simulated" in (tmp_path / "results/example/report.html").read_text()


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
