"""Follows the how-tos on files and designs, with each page's own configs."""

import io
import re

import numpy as np
import pandas as pd
import pytest
import yaml
from matio import save_to_mat
from scipy.io import savemat

from helpers import ROOT, lab_trials, read_frame, same_trials
from movingdots.config import load_settings
from movingdots.pipeline.study import load_study

TABLE = lab_trials()
PRACTICE = lab_trials(seed=2).groupby("participant").head(20)


def blocks(page, language):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def with_header_of(page, columns):
    """The page's sample names the columns, so that it cannot drift from the test."""
    sample = pd.read_csv(io.StringIO(blocks(page, "csv")[0]))
    return pd.DataFrame(columns)[list(sample)]


@pytest.fixture
def follow(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()

    def follow(page, example=0):
        (tmp_path / "cohort.yaml").write_text(blocks(page, "yaml")[example])
        return load_study(load_settings("cohort.yaml"))

    return follow


def test_psychopy(follow):
    both = pd.concat([PRACTICE, TABLE], keys=["practice", "trials"]).reset_index(0, names="loop")
    turn, place = np.radians(both["estimate"]), both.groupby(["participant", "loop"]).cumcount()
    saved = {
        "kind": both["condition"].map({"high": "bright", "low": "dim"}),
        "ori": both["direction"],
        **{f"{loop}.thisN": place.where(both["loop"] == loop) for loop in ("practice", "trials")},
        "mouse.x": np.cos(turn).map("[0.1, {}]".format),
        "mouse.y": np.sin(turn).map("[0.0, {}]".format),
        "mouse.time": both["rt"].map("[0.4, {}]".format),
        "key_resp.keys": both["detected"].map({1: "left", 0: "right"}),
        "participant": both["participant"],
        "session": 1,
        "date": "2024-05-01_10h02.31",
    }
    for name, own in with_header_of("psychopy", saved).groupby("participant"):
        instructions = own[["participant", "session", "date"]][:1]
        pd.concat([own[:20], instructions, own[20:]]).to_csv(
            f"data/{name}_dots_2024-05-01_10h02.31.csv", index=False, encoding="utf-8-sig"
        )
    assert same_trials(follow("psychopy"), TABLE)


def test_jspsych(follow):
    late, turn = TABLE.index % 30 == 7, np.radians(TABLE["estimate"])
    saved = {
        "trial_type": "rdk",
        "trial_index": 2 * TABLE.index + 1,
        "task": "main",
        "contrast_level": TABLE["condition"],
        "coherent_direction": TABLE["direction"],
        "click_x": (960 + 200 * np.cos(turn)).mask(late),
        "click_y": (540 - 200 * np.sin(turn)).mask(late),
        "rt": (TABLE["rt"] * 1000).round().mask(late, -1),
        "seen_button": (1 - TABLE["detected"]).mask(late),
        "subject_id": TABLE["participant"],
    }
    for name, own in with_header_of("jspsych", saved).groupby("subject_id"):
        crosses = own[["subject_id"]].assign(task="fixation", trial_index=own["trial_index"] - 1)
        rows = pd.concat([own, crosses]).sort_values("trial_index")
        rows.to_csv(f"data/{name}.csv", index=False, na_rep="null")
    expected = TABLE.assign(**{n: TABLE[n].mask(late) for n in ("estimate", "rt", "detected")})
    assert same_trials(follow("jspsych"), expected)


def test_matlab_tables(follow):
    def saved(table, name):
        own = table[table["participant"] == name].reset_index()
        columns = {
            "cond": own["condition"].map({"low": 1.0, "high": 2.0}),
            "stim": np.radians(own["direction"] + 225),
            "resp": np.radians(own["estimate"] + 225),
            "seen": own["detected"] == 1,
        }
        return pd.DataFrame(columns).assign(rt=own["rt"])

    for name in TABLE["participant"].unique():
        variables = {"practice": saved(PRACTICE, name), "main": saved(TABLE, name)}
        save_to_mat(f"data/{name}.mat", variables | {"ref": np.radians([[225.0]])})
    angles = {name: TABLE[name] + 225 for name in ("direction", "estimate")}
    assert same_trials(follow("matlab"), TABLE.assign(**angles, reference=225))


def test_a_matlab_matrix(follow):
    rng = np.random.default_rng(0)
    shown = rng.uniform(0, 180, 100)
    errors = rng.normal(0, 5, 100)
    savemat("data/a.mat", {"all": np.pad([shown, shown + errors], [(0, 0), (0, 20)])})
    assert follow("matlab", 1).responses("a").error == pytest.approx(errors, abs=1e-5)


def test_dropping_practice():
    main = TABLE.assign(phase=["main1", "main2"] * 180)
    both = pd.concat([PRACTICE.assign(phase="practice", practice_loop=0), main])
    relabelled = pd.concat([PRACTICE.assign(condition="practice"), TABLE])
    *dropping, burn_in = map(yaml.safe_load, blocks("practice", "yaml"))
    for table, config in zip([both, relabelled, both], dropping, strict=True):
        study = read_frame(table, **config)
        assert same_trials(study, TABLE)
        assert len(PRACTICE) in study.plan.account["rows"].values()
    sitting, expected = (
        read_frame(both, **burn_in).responses("001"),
        read_frame(TABLE).responses("001"),
    )
    assert list(sitting.estimate[sitting.fitted()]) == list(expected.estimate[expected.fitted()])


def test_another_design(follow):
    rng, ids = np.random.default_rng(0), [f"{number:03}" for number in range(1, 10)]
    groups = ["patient", "sibling", "control"] * 3
    people = {"participant": ids, "group": groups, "age": rng.integers(20, 60, 9)}
    pd.DataFrame(people).to_csv("people.csv", index=False)
    for name, visit in [(name, visit) for name in ids for visit in (1, 2)][:-1]:
        shown = rng.uniform(0, 360, 80)
        estimate = (shown + rng.normal(0, [5, 15] * 40)) % 180
        saved = {"direction": shown, "estimate": estimate, "noise": ["low", "high"] * 40}
        with_header_of("designs", saved).to_csv(f"data/{name}_visit{visit}.csv", index=False)
    study = follow("designs")
    assert (len(study.sittings), study.plan.visits) == (17, ["1", "2"])
    assert study.plan.levels == {"group": ["control", "patient", "sibling"]}
    assert study.plan.reference_model == "EFFICIENT"
    assert study.design.levels == {"noise": ("high", "low")}


def test_every_key_of_the_config_is_documented():
    page = (ROOT / "docs/config.md").read_text(encoding="utf-8")
    for key, value in load_settings().items():
        for inner in value if isinstance(value, dict) and value else [None]:
            names = [key] if inner is None else [f"{key}.{inner}", inner]
            assert any(f"`{name}`" in page or f"`{name}.<" in page for name in names), names[0]
