"""The configs of the published studies read the files that they describe."""

import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.io import savemat

from helpers import ROOT
from movingdots.config import load_settings
from movingdots.fitting.fit import fit
from movingdots.models import available_models
from movingdots.pipeline.study import load_study

LAQUITAINE = {"trials": "laquitaine2018/data01_direction4priors.csv"}
FILES = {
    "laquitaine2018_switching": LAQUITAINE,
    "laquitaine2018_learning": LAQUITAINE,
    "noel2021": {"trials": "noel2021/trials.csv", "participants": "noel2021/participants.csv"},
    "pascucci2019": {"trials": "pascucci2019/trials.csv"},
}


def settings_of(name, outside_data):
    config = yaml.safe_load((ROOT / "resources" / f"{name}.yaml").read_bytes())
    return load_settings(config | {key: str(outside_data / f) for key, f in FILES[name].items()})


@pytest.mark.parametrize(
    ("name", "sittings", "trials"),
    [("laquitaine2018_learning", 7, 41_174), ("noel2021", 126, 22_738), ("pascucci2019", 10, 4400)],
)
def test_every_trial_of_each_study_is_fitted(name, sittings, trials, outside_data):
    study = load_study(settings_of(name, outside_data))
    assert len(study.sittings) == sittings
    assert sum(each.fitted().sum() for each in study.sittings.values()) == trials


def test_the_published_file_gives_the_best_known_fit_of_switch(outside_data):
    settings = settings_of("laquitaine2018_switching", outside_data)
    found = fit(available_models(settings)["SWITCH"], load_study(settings).responses("4"))
    known = pd.read_csv(outside_data / "reference" / "laquitaine_family.csv")
    [best] = known.query("participant == 4 and model == 'SWITCH'")["loglik"]
    assert found.k == 9
    assert found.loglik == pytest.approx(best, abs=0.05)


def test_noel_et_als_files_become_the_tables(outside_data, tmp_path):
    """One file is theirs. The others are made here, in the layout that their scripts read."""
    clone, theirs = tmp_path / "clone", outside_data / "noel2021"
    for folder in ("woFB/ASD", "wFB2/TD"):
        (clone / folder).mkdir(parents=True)
    shutil.copy(theirs / "A1woFB.mat", clone / "woFB/ASD")
    savemat(clone / "wFB2/TD/H12wFB2.mat", {"all_data": np.array([[20, 0, 200], [25, 0, 190.0]])})
    scores = {"prior_td": [[12, 0, 0, 0, 8, 3.0]], "prior_asd": [[1, 0, 0, 0, 41, 11.0]]}
    savemat(clone / "para_clinical.mat", scores)
    script = ROOT / "resources" / "noel2021_tables.py"
    subprocess.run([sys.executable, script, clone, tmp_path], check=True)

    trials, known = (pd.read_csv(folder / "trials.csv") for folder in (tmp_path, theirs))
    pd.testing.assert_frame_equal(trials[:-2], known.query("participant == 'A01' and visit == 1"))
    assert trials[-2:].to_numpy().tolist() == [["H12", 3, 20, 25], ["H12", 3, 200, 190]]
    people = pd.read_csv(tmp_path / "participants.csv").to_numpy().tolist()
    assert people == [["H12", "control", 8, 3], ["A01", "autistic", 41, 11]]
