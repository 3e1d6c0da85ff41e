"""Designs other than the paper's, from the trials to the plan."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import ORIENTATION_TASK, lab_trials, read_file, read_frame, study_of
from movingdots.data.exclusion import GUESSING
from movingdots.errors import InputError
from movingdots.pipeline import catalogue

TABLE = lab_trials()


def orientations(people=("a", "b", "c"), count=200, seed=0):
    rng = np.random.default_rng(seed)
    shown = rng.uniform(0, 360, count * len(people)).round(3)
    estimate = shown + rng.normal(0, 8, len(shown)) + rng.choice([0, 180], len(shown))
    return pd.DataFrame(
        {"participant": np.repeat(people, count), "direction": shown, "estimate": estimate % 360}
    )


def test_continuous_orientations():
    table = orientations().assign(reference=20.5)
    study = read_frame(table, design=ORIENTATION_TASK)
    plan, sitting, own = study.plan, study.sittings["a",], table[:200]
    assert plan.continuous
    assert plan.directions == list(range(-75, 91, 15))
    assert study.design.directions == ()
    assert (sitting.direction + sitting.reference) % 180 == pytest.approx(own["direction"] % 180)
    assert sitting.error == pytest.approx(
        (own["estimate"] - own["direction"] + 90) % 180 - 90, abs=1e-5
    )
    assert (((study.trials["direction"] - study.trials["bin"] + 7.5) % 180) <= 15).all()
    assert plan.models == [plan.reference_model] == [plan.pooled_model] == ["NO_PRIOR"]


@pytest.mark.parametrize("design", [ORIENTATION_TASK, {"burn_in": 0}])
def test_every_output_is_planned_or_left_out_by_name(design):
    table = orientations() if "period" in design else TABLE
    plan = read_frame(table, design=design, models="all").plan
    for name in [*catalogue.TABLES, *catalogue.FIGURES]:
        assert (name in plan.tables + plan.figures) != (catalogue.titled(name) in plan.left_out)
    assert ("The model ADD1" in plan.left_out) == plan.continuous


def test_even_directions_are_not_called_frequent_in_silence():
    table = orientations(count=600)
    [note] = read_frame(table, design={"period": 180, "burn_in": 0}).plan.notes
    assert "frequent_directions: []" in note


def test_directions_may_be_under_a_degree_apart_unless_by_rounding():
    fine = TABLE.assign(direction=TABLE["direction"] / 32, estimate=TABLE["estimate"] / 32)
    plan = read_frame(fine, design={"frequent_directions": [-1, 1], "burn_in": 0}).plan
    assert plan.directions == list(np.arange(-2, 2.5, 0.5))
    with pytest.raises(InputError, match="rounded form"):
        read_frame(TABLE.assign(direction=TABLE["direction"] + 0.5 * (TABLE.index == 1)))


def test_no_one_is_excluded_on_trials_that_they_never_saw():
    table = TABLE.assign(condition=TABLE["condition"].mask(TABLE["participant"] != "001", "low"))
    guesses = np.random.default_rng(1).uniform(-180, 180, 120)
    table.loc[table["participant"] == "010", "estimate"] = guesses
    study = read_frame(table)
    assert study.plan.included == ["001", "008", "010"]
    assert [each.sigma_m is None for each in study.sittings.values()] == [False, True, True]
    assert not study.plan.motor_known
    assert list(study.exclusion["flag"]) == ["", "", GUESSING]


def test_guessers_escape_the_flag_once_in_a_hundred():
    table = orientations([f"p{i}" for i in range(1000)], count=40)
    table["estimate"] = np.random.default_rng(2).uniform(0, 360, len(table))
    unflagged = (read_frame(table, design=ORIENTATION_TASK).exclusion["flag"] == "").sum()
    assert 2 <= unflagged <= 21  # the binomial's 99.9% interval


def test_each_visit_has_its_own_burn_in_motor_noise_and_exclusion(tmp_path):
    visits = {"pre": TABLE, "follow_up": lab_trials(["001", "008"], seed=2, noise=12)}
    visits["follow_up"].loc[120:, "detected"] = 0
    for visit, table in visits.items():
        for name, own in table.groupby("participant"):
            own.drop(columns="participant").to_csv(tmp_path / f"{name}_{visit}.csv", index=False)
    study = read_file(tmp_path / "{participant}_{visit}.csv", design={"burn_in": 30})
    assert study.plan.visits == ["pre", "follow_up"]
    assert list(study.sittings) == [
        ("001", "pre"),
        ("001", "follow_up"),
        ("008", "pre"),
        ("010", "pre"),
    ]
    assert study.plan.account["visits"]["included"] == 4
    assert "Without visit follow_up: 010." in study.plan.notes
    for visit, table in visits.items():
        alone = read_frame(table, design={"burn_in": 30}).responses("001")
        assert study.responses("001", visit).sigma_m == alone.sigma_m
        assert list(study.responses("001", visit).scored) == list(alone.scored)


def test_runs_continue_a_sitting(tmp_path):
    place = TABLE.index % 120
    table = TABLE.assign(run=place // 10 + 1, trial=place % 10)
    for (name, run), own in table.groupby(["participant", "run"]):
        own.drop(columns="run").to_csv(tmp_path / f"sub-{name}_run-{run}.csv", index=False)
    path = tmp_path / "sub-{participant}_run-{run}.csv"
    recurring = table.drop(columns="trial").assign(run=[3, 1, 3] * 120)
    for study in (
        read_file(path),
        read_file(path, columns={"trial": None}),
        read_frame(table.sample(frac=1, random_state=0)),
        read_frame(recurring),
    ):
        assert list(study.trials["estimate"]) == list(TABLE["estimate"])
        assert list(study.trials["trial"]) == list(place + 1)


@given(st.permutations(["0.060", "0.12", "1e-2"]))
def test_levels_are_spelt_as_in_the_file_and_ordered_by_size(levels):
    table = TABLE.assign(Coherence=levels * 120)
    study = read_frame(table, parameters={"sigma_sens": {"by": "coherence"}})
    assert study.design.levels == {"coherence": ("1e-2", "0.060", "0.12")}
    assert list(study.responses("001").columns["coherence"]) == levels * 40


WRONG_MODEL = """
import movingdots as md

@md.model(sigma=md.width())
def TWICE(trials, sigma):
    return 2 * md.von_mises(trials.estimate - trials.direction, sigma)
"""


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"parameters": {"alpha": {"by": "coherence"}}}, "no column 'coherence'.*'by'"),
        ({"parameters": {"alpha": {"by": "rt"}}}, r"'rt'.*\d\d\d different values"),
        ({"parameters": {"alpha": {"by": "gappy"}}}, "row 1, column 'gappy'.*no value"),
        ({"parameters": {"alpha": {"fixed": 2}}}, "alpha.fixed.*outside the bounds"),
        ({"parameters": {"omega": {"fixed": 0}}}, "'omega', which no fitted model has"),
        ({"model_files": ["mine.py"], "models": ["TWICE"]}, "TWICE does not integrate to 1"),
        ({"model_files": ["absent.py"]}, "absent.py"),
        ({"models": ["BAYES_full"]}, "cannot be fitted.*without a stimulus"),
        ({"reference_model": "SWITCH"}, "'SWITCH', which is not fitted"),
    ],
)
def test_faults_in_the_models_are_found_on_reading(config, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(WRONG_MODEL)
    with pytest.raises(InputError, match=message):
        read_frame(TABLE.assign(gappy=["a", ""] * 180), **config)


def test_groups_baselines_and_covariates():
    ids = list("abcdefgh")
    people = pd.DataFrame(
        {
            "participant": ids,
            "group": ["sibling", "patient", "Control", "control."] * 2,
            "level": [3, 1, 4, 1, 5, 9, 2, 6],
            "age": [20, 31, 45, None, 27, 38, 52, 24],
            "sex": list("fffmfmmm"),
            "postcode": ["007"] * 8,
        }
    )
    table, config = lab_trials(ids), {"groups": ["group"], "traits": ["level"]}
    study = read_frame(table, people, **config, covariates=["age", "sex"])
    assert study.plan.levels == {"group": ["sibling", "patient", "Control"], "sex": ["f", "m"]}
    assert study.participants["age"].sum() == 237
    assert "Included but without age: d." in study.plan.notes
    assert list(study.given["postcode"]) == ["007"] * 8
    levels = read_frame(table, people, **config, baselines={"group": "control"}).plan.levels
    assert levels["group"] == ["Control", "sibling", "patient"]
    for wrong, message in [
        ({"baselines": {"group": "healthy"}}, "'healthy'"),
        ({"covariates": ["postcode"]}, "does not vary"),
        ({"covariates": ["age", "months"]}, "collinear"),
    ]:
        with pytest.raises(InputError, match=message):
            read_frame(table, people.assign(months=people["age"] * 12), **config, **wrong)


def test_real_studies_are_read_whole_and_in_order(outside_data):
    path = outside_data / "laquitaine2018/all_people.csv"
    design = {"frequent_directions": [0], "burn_in": 0, "deadline": None}
    trials = read_file(path, design=design).trials
    on_screen = (trials["direction"] + trials["reference"]) % 360
    assert list(on_screen) == list(pd.read_csv(path)["direction"])
    noel = read_file(outside_data / "noel2021/trials.csv", design=ORIENTATION_TASK)
    assert (len(noel.sittings), len(noel.trials)) == (126, 22_738)
    columns = {"participant": "observer", "direction": "orientation", "estimate": "reported"}
    path = outside_data / "pascucci2019/trials.csv"
    errors = read_file(path, design=ORIENTATION_TASK, columns=columns).trials["error"]
    assert errors.to_numpy() == pytest.approx(pd.read_csv(path)["err"])


@pytest.mark.parametrize(("levels", "pooled"), [(17, True), (18, False)])
def test_a_model_with_too_many_parameters_is_not_pooled_and_the_plan_says_why(
    tmp_path, simulated, levels, pooled
):
    trials = simulated.trials.assign(block=np.arange(len(simulated.trials)) % levels)
    by_block = {"sigma_sens": {"by": "block"}}
    plan = study_of(tmp_path, trials, models=["BAYES"], parameters=by_block).plan
    assert ("pooled" in plan.tables) == pooled
    assert pooled or "BAYES has 21" in plan.why_left_out("pooled")
