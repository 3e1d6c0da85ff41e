"""After any change, a rerun redoes only what it must, and equals a run from scratch."""

import os
import shutil
import signal
import subprocess
import time

import pytest

from helpers import ROOT, contents, snakemake, snakemake_command, user_environment

TARGETS = ["results/lab/tables/participants.csv"]  # scores, measures and fits all flow into it


class Lab:
    """A folder with data, and its own copy of the workflow whose code can be edited."""

    def __init__(self, folder, simulated):
        self.folder, self.results, self.code = folder, folder / "results" / "lab", folder / "code"
        self.config = {
            "cohort": "lab",
            "trials": "trials.csv",
            "participants": "people.csv",
            "models": ["BAYES"],
        }
        for name in ("workflow", "profiles", "envs", "resources"):
            shutil.copytree(ROOT / name, self.code / name)
        for name in ("Snakefile", "config.yaml"):
            shutil.copy(ROOT / name, self.code)
        self.trials, self.people = simulated.trials.copy(), simulated.participants.copy()

    def save(self, folder):
        for name, table in [("trials", self.trials), ("people", self.people)]:
            table.to_csv(folder / f"{name}.csv", index=False)
            os.utime(folder / f"{name}.csv", (1e9, 1e9))  # as when a copy keeps its old date

    def run(self, *arguments):
        """Returns who was fitted."""
        before = {path: path.stat().st_mtime_ns for path in self.results.glob("fits/*/*.json")}
        self.save(self.folder)
        snakemake(self.folder, self.config, *TARGETS, *arguments, root=self.code)
        return {
            p.parent.name
            for p in self.results.glob("fits/*/*.json")
            if before.get(p) != p.stat().st_mtime_ns
        }

    def equals_a_fresh_run(self):
        shutil.rmtree(fresh := self.folder / "fresh", ignore_errors=True)
        fresh.mkdir()
        self.save(fresh)
        snakemake(fresh, self.config, *TARGETS, root=self.code)
        return all(
            contents(self.results, p) == contents(fresh / "results/lab", p)
            for p in ("tables/*", "fits/*/*")
        )

    def edit(self, module, old, new):
        path = self.code / "workflow" / "movingdots" / module
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def lab(tmp_path, simulated):
    return Lab(tmp_path, simulated)


def test_changes_to_the_data(lab, simulated):
    lab.trials = lab.trials[lab.trials["participant"] != "sim003"]
    everyone = lab.run()
    assert len(everyone) == 5

    lab.trials = simulated.trials.copy()
    assert lab.run() == {"sim003"}
    assert lab.equals_a_fresh_run()

    lab.trials.loc[
        (lab.trials["participant"] == "sim002") & (lab.trials["trial"] > 500), "estimate"
    ] += 3
    assert lab.run() == {"sim002"}
    assert lab.equals_a_fresh_run()

    lab.people.loc[0, "AQ"] += 20
    assert lab.run() == set()
    assert lab.equals_a_fresh_run()

    lab.trials.loc[
        (lab.trials["participant"] == "sim004") & (lab.trials["condition"] == "high"), "detected"
    ] = 0
    assert lab.run() == set()
    assert lab.equals_a_fresh_run()
    assert [name for name, text in contents(lab.results).items() if b"sim004" in text] == [
        "tables/exclusion.csv"
    ]

    assert lab.run("--forcerun", "results/lab/fits/sim005/BAYES.json") == {"sim005"}


def test_changes_to_settings_and_code(lab):
    everyone = lab.run()

    lab.config["measures"] = {"window": 20}
    assert lab.run() == set()
    assert lab.equals_a_fresh_run()

    lab.config["design"] = {"burn_in": 200}
    assert lab.run() == everyone
    assert lab.equals_a_fresh_run()

    before = contents(lab.results)
    lab.edit("analysis/measures.py", "_MAX_SD = 90", "_MAX_SD = 9")
    assert lab.run() == set()
    assert contents(lab.results) != before
    assert lab.equals_a_fresh_run()

    lab.edit("models/likelihood.py", "FLOOR = 1e-10", "FLOOR = 0.05")
    assert lab.run() == everyone
    assert lab.equals_a_fresh_run()

    figure = "results/lab/figures/supplementary_04.png"
    lab.run(figure)
    drawn = (lab.folder / figure).read_bytes()
    lab.edit("figures/canvas.py", "#0072B2", "#000080")
    assert lab.run(figure) == set()
    assert (lab.folder / figure).read_bytes() != drawn


def test_someone_who_is_removed_takes_their_fits_and_dropped_analyses_with_them(lab):
    lab.run("results/lab/tables/correlations.csv")
    lab.trials = lab.trials[lab.trials["participant"] > "sim002"]  # too few are left to correlate
    assert lab.run() == set()
    assert not (lab.results / "tables" / "correlations.csv").exists()
    assert not (lab.results / "fits" / "sim001").exists()
    assert b"sim001" not in contents(lab.results)["tables/participants.csv"]


def test_another_cohort_of_the_same_name_is_refused_but_a_moved_file_is_not(lab):
    target = "results/lab/tables/exclusion.csv"
    lab.save(lab.folder)
    snakemake(lab.folder, lab.config, target)
    before = contents(lab.results)
    lab.trials.assign(estimate=lab.trials["estimate"] + 1).to_csv(
        lab.folder / "other.csv", index=False
    )
    assert "another cohort" in snakemake(
        lab.folder, lab.config | {"trials": "other.csv"}, target, succeeds=False
    )
    assert "another cohort" in snakemake(lab.folder, {"cohort": "lab"}, target, succeeds=False)
    assert contents(lab.results) == before
    (lab.folder / "trials.csv").rename(lab.folder / "moved.csv")
    snakemake(lab.folder, lab.config | {"trials": "moved.csv"}, target)


def test_a_fit_that_fails_stops_the_run_and_says_why(lab):
    lab.edit(
        "fitting/fit.py",
        "    used = responses.fitted(model.detects)",
        "    raise OverflowError('why')",
    )
    lab.save(lab.folder)
    printed = snakemake(lab.folder, lab.config, *TARGETS, root=lab.code, succeeds=False)
    assert "OverflowError: why" in printed
    assert not any(lab.results.glob("fits/*/*.json"))


def test_a_killed_run_is_finished_by_the_next(lab):
    lab.save(lab.folder)
    command = snakemake_command(lab.folder, lab.config, *TARGETS, root=lab.code)
    with subprocess.Popen(
        command,
        cwd=lab.folder,
        env=user_environment(),
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as run:
        while not any(lab.results.glob("fits/*/*.json")):
            assert run.poll() is None
            time.sleep(0.02)
        os.killpg(run.pid, signal.SIGSTOP)
        second = subprocess.run(
            command, cwd=lab.folder, env=user_environment(), capture_output=True, text=True
        )
        os.killpg(run.pid, signal.SIGKILL)
    assert "Another run is writing" in second.stderr
    assert not (lab.folder / TARGETS[0]).exists()
    lab.run()
    assert lab.equals_a_fresh_run()
