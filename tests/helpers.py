import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from movingdots.config import load_settings
from movingdots.pipeline.study import load_study
from movingdots.simulation.cohort import simulate_cohort

ROOT = Path(__file__).resolve().parents[1]
# The paper's design and models, with AQ, RISC, SPQ and two groups.
SMALL = {"cohort": "small", "simulation": {"participants": 12}, "recovery": {"participants": 4}}
ORIENTATION_TASK = {"period": 180, "frequent_directions": [], "burn_in": 0, "deadline": None}


def study_of(folder, trials, participants=None, **config):
    """Saves tables as clean CSV files, and reads them as a run would."""
    trials.to_csv(folder / "trials.csv", index=False)
    if participants is not None:
        participants.to_csv(folder / "people.csv", index=False)
        config["participants"] = str(folder / "people.csv")
    return load_study(
        load_settings({"cohort": "lab", "trials": str(folder / "trials.csv"), **config})
    )


def lab_trials(people=("001", "008", "010"), seed=1, noise=8):
    """A short made-up study at the paper's directions, with 120 trials for each person."""
    rng, count = np.random.default_rng(seed), 120 * len(people)
    shown = rng.choice([*range(-64, 65, 16), *[-32, 32] * 3], count)
    high = np.arange(count) % 4 == 0
    return pd.DataFrame(
        {
            "participant": np.repeat(people, 120),
            "condition": np.where(high, "high", "low"),
            "direction": shown.astype(float),
            "estimate": (shown + rng.normal(0, noise, count)).round(2),
            "detected": (high | (rng.random(count) < 0.8)).astype(int),
            "rt": rng.uniform(0.8, 2.8, count).round(3),
        }
    )


def _without_burn_in(source, config):
    return load_settings({"cohort": "lab", "trials": source, "design": {"burn_in": 0}, **config})


def read_file(path, **config):
    return load_study(_without_burn_in(str(path), config))


def read_frame(trials, participants=None, **config):
    return load_study(_without_burn_in("the trials", config), trials, participants)


def same_trials(study, table, **config):
    pd.testing.assert_frame_equal(study.all_trials, read_frame(table, **config).all_trials)
    return True


def simulated_study(folder, seed, **simulation):
    cohort = simulate_cohort(load_settings({"simulation": simulation})["simulation"], seed)
    return study_of(folder, cohort.trials, cohort.participants)


def laquitaine_config(outside_data):
    config = yaml.safe_load((ROOT / "resources" / "laquitaine2018.yaml").read_text())
    return config | {"trials": str(outside_data / "laquitaine2018" / Path(config["trials"]).name)}


def user_environment():
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def snakemake_command(folder, config, *arguments, cores=2, root=ROOT):
    (folder / "lab.yaml").write_text(yaml.safe_dump(config))
    options = ["--snakefile", root / "Snakefile", "--configfile", "lab.yaml", "--cores", str(cores)]
    return [sys.executable, "-m", "snakemake", *options, *arguments]


def snakemake(folder, config, *arguments, succeeds=True, **options):
    """Runs the real workflow in `folder`, and returns what it printed."""
    run = subprocess.run(
        snakemake_command(folder, config, *arguments, **options),
        cwd=folder,
        env=user_environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (run.returncode == 0) == succeeds, run.stdout
    return run.stdout


def contents(folder, pattern="tables/*.csv"):
    found = {str(path.relative_to(folder)): path.read_bytes() for path in folder.glob(pattern)}
    assert found
    return found
