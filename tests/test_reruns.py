"""After any change, a rerun redoes only what it must, and leaves nothing stale."""

import json
import os
import shutil
import signal
import subprocess
import time
from itertools import product

import pandas as pd
import pytest

from helpers import ROOT, contents, snakemake, snakemake_command, user_environment

TARGET = "results/lab/tables/fits.csv"
PEOPLE = ["sim001", "sim002", "sim003"]
MODELS = ["BAYES", "NO_PRIOR"]

OWN_MODEL = """
import numpy as np
import movingdots as md
{}

@md.model(sigma=md.width())
def {}(trials, sigma):
    error = trials.estimate - trials.direction
    return (1 - LAPSES) * md.von_mises(error, sigma) + LAPSES / (2 * np.pi)
"""


def fits(people=PEOPLE, models=MODELS):
    return {f"{person}/{model}" for person, model in product(people, models)}


class Lab:
    """A folder with data, and its own copy of the workflow whose code can be edited."""

    def __init__(self, folder, simulated):
        self.folder, self.results, self.code = folder, folder / "results/lab", folder / "code"
        self.config = {"cohort": "lab", "trials": "trials.csv", "models": MODELS}
        trials = simulated.trials
        self.trials = trials[trials["participant"].isin(PEOPLE)].assign(half=trials["trial"] % 2)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        os.utime(self.folder / name, (1e9, 1e9))  # as when a copy keeps its old date

    def edit(self, module, old, new):
        name = f"code/workflow/movingdots/{module}"
        text = (self.folder / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new))

    def shift(self, person):
        rows = (self.trials["participant"] == person) & (self.trials["trial"] > 400)
        self.trials.loc[rows, "estimate"] = (self.trials.loc[rows, "estimate"] + 3) % 360

    def _dates(self):
        return {path: path.stat().st_mtime_ns for path in self.results.glob("fits/**/*.json")}

    def run(self, *arguments, **options):
        """Returns the fits that were made."""
        before = self._dates()
        self.write("trials.csv", self.trials.to_csv(index=False))
        self.printed = snakemake(
            self.folder, self.config, TARGET, *arguments, root=self.code, cores=1, **options
        )
        return {
            str(path.relative_to(self.results / "fits").with_suffix(""))
            for path, date in self._dates().items()
            if before.get(path) != date
        }

    def outputs(self):
        return contents(self.results) | contents(self.results, "fits/**/*.json")

    def logliks(self):
        return pd.read_csv(self.folder / TARGET).set_index(["participant", "model"])["loglik"]


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, simulated):
    lab = Lab(tmp_path_factory.mktemp("lab"), simulated)
    for name in ("workflow", "profiles", "envs", "resources"):
        shutil.copytree(ROOT / name, lab.code / name)
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(ROOT / name, lab.code)
    assert lab.run() == fits()
    return lab


@pytest.fixture
def lab(first_run, tmp_path, simulated):
    """A finished run that was copied, with its workflow but without `.snakemake/`."""
    ignore = shutil.ignore_patterns(".snakemake")
    shutil.copytree(first_run.folder, tmp_path, ignore=ignore, dirs_exist_ok=True)
    return Lab(tmp_path, simulated)


def test_changed_data_refit_that_person_whatever_the_dates_say(lab, first_run):
    lab.shift("sim002")
    assert lab.run("--rerun-triggers", "mtime") == fits(["sim002"])
    changed = lab.logliks() != first_run.logliks()
    assert set(changed[changed].index) == set(product(["sim002"], MODELS))

    rerun = lab.outputs()
    shutil.rmtree(lab.results)  # and put back the older folder, with new dates
    shutil.copytree(first_run.results, lab.results, copy_function=shutil.copy)
    assert lab.run() == fits(["sim002"])
    assert lab.outputs() == rerun


def test_someone_who_leaves_takes_their_fits_and_returning_restores_all(lab, first_run):
    everyone, lab.trials = lab.trials, lab.trials[lab.trials["participant"] != "sim001"]
    assert lab.run() == set()
    assert not (lab.results / "fits/sim001").exists()
    assert set(lab.logliks().index) == set(product(PEOPLE[1:], MODELS))
    lab.trials = everyone
    assert lab.run() == fits(["sim001"])
    assert lab.outputs() == first_run.outputs()


def test_a_setting_refits_only_if_it_bears_on_the_fits(lab, first_run):
    lab.config |= {"measures": {"window": 20}, "seed": 1, "figures": {"dpi": 72}}
    assert lab.run() == set()
    lab.config["design"] = {"burn_in": 200}
    assert lab.run() == fits()
    assert (lab.logliks() != first_run.logliks()).all()
    assert lab.run("--config", "fitting={effort: 2}") == fits()
    record = json.loads((lab.results / "provenance/fit/sim001/BAYES.json").read_text())
    assert record["settings"]["fitting"] == {"effort": 2}


def test_code_refits_only_if_the_fits_import_it_even_without_work(lab, first_run):
    shutil.rmtree(lab.results / "work")
    for module in ("analysis/fits.py", "data/trial_file.py", "figures/canvas.py", "config.py"):
        lab.edit(module, "\nimport ", "\nimport math\nimport ")
    lab.edit("fitting/result.py", "FORMAT = 1", "FORMAT = 1")  # a date alone is no change
    assert lab.run() == set()

    lab.write("code/workflow/movingdots/fitting/number.py", "FORMAT = 1")
    lab.edit("fitting/result.py", "FORMAT = 1", "from .number import FORMAT")
    assert lab.run() == fits()
    shutil.rmtree(lab.results / "work")
    lab.edit("fitting/number.py", "1", "100")
    assert lab.run() == fits()
    assert b'"format": 100' in lab.outputs()["fits/sim001/BAYES.json"]


def test_what_is_deleted_truncated_or_forced_is_redone_alone(lab, first_run):
    (lab.results / "fits/sim001/BAYES.json").unlink()
    os.truncate(lab.results / "fits/sim002/NO_PRIOR.json", 100)
    redone = lab.run("--forcerun", "results/lab/fits/sim003/BAYES.json")
    assert redone == {"sim001/BAYES", "sim002/NO_PRIOR", "sim003/BAYES"}
    assert lab.outputs() == first_run.outputs()


def test_a_parameters_entry_redoes_the_models_that_have_it(lab):
    lab.config["parameters"] = {"theta_exp": {"fixed": 32}}
    assert lab.run() == fits(models=["BAYES"])
    lab.config["parameters"]["sigma_exp"] = {"by": "half"}
    assert lab.run() == fits(models=["BAYES"])
    table = pd.read_csv(lab.folder / TARGET).query("model == 'BAYES'")
    assert (table["theta_exp"] == 32).all() and table["sigma_exp[1]"].notna().all()

    lab.trials.loc[lab.trials["participant"] == "sim001", "half"] = lab.trials["trial"] // 400
    assert lab.run() == {"sim001/BAYES"}


def test_a_model_file_or_a_module_beside_it_redoes_its_own_fits(lab):
    lab.write("first.py", OWN_MODEL.format("from rates import LAPSES", "FIRST"))
    lab.write("rates.py", "LAPSES = 0.1")
    lab.write("second.py", OWN_MODEL.format("LAPSES = 0.1", "SECOND"))
    lab.config |= {"model_files": ["first.py", "second.py"], "models": [*MODELS, "FIRST", "SECOND"]}
    assert lab.run() == fits(models=["FIRST", "SECOND"])
    assert lab.logliks()[:, "FIRST"].equals(lab.logliks()[:, "SECOND"])

    lab.write("rates.py", "LAPSES = 0.3")
    assert lab.run() == fits(models=["FIRST"])
    assert (lab.logliks()[:, "FIRST"] != lab.logliks()[:, "SECOND"]).all()

    lab.write("second.py", OWN_MODEL.format("LAPSES = 0.3", "SECOND"))
    assert lab.run() == fits(models=["SECOND"])
    assert lab.logliks()[:, "FIRST"].equals(lab.logliks()[:, "SECOND"])


def test_each_visit_has_its_own_fits(lab, first_run):
    again = lab.trials["participant"] == "sim003"
    lab.trials["visit"] = again.map({False: "before", True: "after"})
    lab.trials.loc[again, "participant"] = "sim001"
    sittings = ["sim001/before", "sim001/after", "sim002/before"]
    assert lab.run() == fits(sittings)
    assert len(contents(lab.results, "fits/**/*.json")) == len(fits(sittings))
    loglik = pd.read_csv(lab.folder / TARGET).set_index(["participant", "visit", "model"])["loglik"]
    assert loglik["sim001", "after", "BAYES"] == first_run.logliks()["sim003", "BAYES"]

    lab.trials = lab.trials[lab.trials["visit"] == "before"]
    assert lab.run() == set()
    assert not (lab.results / "fits/sim001/after").exists()


def test_another_cohort_of_the_same_name_is_refused_but_a_moved_file_is_not(lab, simulated):
    before = lab.outputs()
    others = simulated.trials[~simulated.trials["participant"].isin(PEOPLE)]
    lab.write("others.csv", others.replace("sim004", "sim001").to_csv(index=False))
    shutil.rmtree(lab.results / "work")
    for source in ("others.csv", None):
        lab.config["trials"] = source
        lab.run("--no-hooks", succeeds=False)
        assert "holds the results of another cohort, read from trials.csv" in lab.printed
    assert lab.outputs() == before

    (lab.folder / "trials.csv").rename(lab.folder / "moved.csv")
    lab.config["trials"] = "moved.csv"
    assert lab.run() == set()


def test_an_input_among_the_results_is_refused_untouched(lab):
    lab.config["participants"] = TARGET
    before = lab.outputs()
    lab.run(succeeds=False)
    assert lab.printed.splitlines()[-1].startswith(f"Error: {TARGET}: this input lies among")
    assert lab.outputs() == before


@pytest.mark.parametrize("kept_work", [True, False])
def test_a_folder_of_version_0_1_is_taken_over_without_loss(tmp_path, simulated, kept_work):
    old, results = ROOT / "tests/version_0_1", tmp_path / "results/lab"
    shutil.copytree(old / "lab", results, ignore=lambda *_: [] if kept_work else ["work"])
    shutil.copy(old / "trials.csv", tmp_path / "moved.csv")
    (results / "tables/mine.csv").write_text("my own")
    config = {"cohort": "lab", "trials": "moved.csv", "models": ["BAYES", "ADD1"]}
    if not kept_work:
        simulated.trials.to_csv(tmp_path / "others.csv", index=False)
        others = config | {"trials": "others.csv"}
        assert "another cohort" in snakemake(tmp_path, others, TARGET, succeeds=False)
    snakemake(tmp_path, config, TARGET, cores=1)

    assert (results / "tables/mine.csv").read_text() == "my own"
    for pattern in ("fits/*/*", "tables/[ef]*"):
        assert contents(results / "earlier_1", pattern) == contents(old / "lab", pattern)
    before, now = pd.read_csv(old / "lab/tables/fits.csv"), pd.read_csv(tmp_path / TARGET)
    assert set(before) <= set(now)
    same = ["participant", "model", "n", "k"]
    assert now[same].equals(before[same])
    assert list(now["loglik"]) == pytest.approx(list(before["loglik"]), abs=0.01)


def test_a_fit_that_fails_stops_the_run_and_says_why(lab):
    lab.edit("fitting/result.py", "        # Python writes", "        1 / 0\n        # Python")
    lab.run(succeeds=False)
    assert lab.printed.splitlines()[-1] == "ZeroDivisionError: division by zero"
    assert "failed. Its log is results/lab/logs/fit/sim00" in lab.printed


def test_a_killed_run_leaves_no_worker_and_is_finished_by_the_next(lab, first_run):
    shutil.rmtree(lab.results)
    command = snakemake_command(lab.folder, lab.config, TARGET, root=lab.code, cores=1)
    options = {"cwd": lab.folder, "env": user_environment(), "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **options) as run:
        try:
            while not any(lab.results.glob("fits/*/*.json")):
                assert run.poll() is None
                time.sleep(0.01)
            run.send_signal(signal.SIGSTOP)
            second = subprocess.run(command, **options)
        finally:
            run.terminate()
            run.send_signal(signal.SIGCONT)
        run.communicate(timeout=60)  # each worker holds that pipe open for as long as it lives
    assert run.returncode == -signal.SIGTERM  # with no chance to tidy up
    assert b"Another run is writing" in second.stderr
    assert not (lab.folder / TARGET).exists()
    lab.run()
    assert lab.outputs() == first_run.outputs()
