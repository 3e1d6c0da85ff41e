import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import ORIENTATION_TASK, simulated_study, study_of
from movingdots.analysis.directions import (
    direction_summary_table,
    direction_tests_table,
    no_stimulus_table,
)
from movingdots.analysis.measures import by_direction_table, chance_share, measures_table
from movingdots.analysis.staircases import staircase_table
from movingdots.analysis.temporal import temporal_tables
from movingdots.config import load_settings
from movingdots.figures.canvas import Sources, draw
from movingdots.pipeline.study import load_study
from movingdots.simulation.design import schedule

MEASURES = load_settings()["measures"]


def block(condition, direction, estimates, detected=1, rt=1.0):
    return pd.DataFrame(
        {
            "condition": condition,
            "direction": direction,
            "estimate": estimates,
            "detected": detected,
            "rt": rt,
        }
    )


def small_run(participant="a", high=(-3, 3, -4, 4, -1, 1, 0, 2, -2, 5), high_detected=1):
    """Forty trials whose measures can be worked out on paper."""
    blocks = [
        block("high", 100, 100 + np.array(high), high_detected),
        block(
            "low",
            32,
            34 + np.array([-6, -3, 0, 3, 6, 0, 0, 0]),
            [1] * 7 + [0],
            [1.0] * 5 + [3.5, 3.5, 1],
        ),
        block("low", 64, 56 + np.array([-10, -5, 0, 5, 10, 0, 0, 0, 0, 0]), [1] * 5 + [0] * 5, 2.0),
        block("low", 0, [1, 2], 1, 2.0),
        block(
            "none", np.nan, [24, -40, 41, 150, 32, 33, 34, 35, 36, np.nan], [1] * 4 + [0] * 5 + [1]
        ),
    ]
    return pd.concat(blocks).assign(participant=participant)


@pytest.fixture
def small(tmp_path):
    return study_of(tmp_path, small_run(), design={"burn_in": 0})


def test_measures_worked_out_on_paper(small):
    cells = by_direction_table(small, MEASURES)
    assert list(cells["detection"]) == [1, 5 / 8, 0.5]  # late and NO DOTS are both unseen
    assert list(cells["bias"]) == pytest.approx([np.nan, 2, -8], abs=0.01, nan_ok=True)
    kappas = [
        stats.vonmises.fit(np.radians(step * np.arange(-2, 3)), fscale=1)[0] for step in (3, 5)
    ]
    sds = np.degrees(np.power(kappas, -0.5))
    assert list(cells["sd"][1:]) == pytest.approx(sds, abs=0.005)
    [row] = measures_table(small, cells, MEASURES).to_dict("records")
    assert row.pop("participant") == "a"
    assert row == pytest.approx(
        {
            "mean_abs_bias": 5,
            "mean_sd": sds.mean(),
            "hallucinations": 4,
            "hallucinations_frequent": 2,
            "p_rel": 0.5 * 360 / 32,
            "mean_rt": 19 / 12,
        },
        abs=0.005,
    )
    tests = direction_tests_table(small.plan, cells, measures_table(small, cells, MEASURES))
    assert tests.set_index("measure").loc["attraction", "mean"] == pytest.approx(8, abs=0.01)


def test_no_stimulus_shares(small):
    shares = no_stimulus_table(small).set_index(["answer", "direction"])["mean"]
    assert shares["unseen", 32] == 1
    assert shares["seen", 144] == 0.25


def test_burn_in_spares_exclusion_motor_noise_and_the_temporal_analysis(tmp_path, small):
    late = study_of(tmp_path, small_run(), design={"burn_in": 18})
    assert list(by_direction_table(late, MEASURES)["trials"]) == [2, 0, 10]
    assert late.responses("a").scored.sum() == 22
    assert late.responses("a").sigma_m == small.responses("a").sigma_m
    people = temporal_tables(late, MEASURES | {"temporal_step": 20}).temporal_participants
    ratios = people.set_index(["measure", "trials"])["value"].to_dict()
    assert ratios == pytest.approx(
        {
            ("rt_ratio", 20): 0.5,
            ("rt_ratio", 40): 0.5,
            ("detection_ratio", 20): 5 / 8,
            ("detection_ratio", 40): (5 / 8) / (7 / 12),
            ("p_rel", 40): 0.5 * 360 / 32,
        }
    )


def test_the_criteria_are_strict_and_give_reasons(tmp_path):
    runs = [
        small_run(),
        small_run("b", high_detected=[0, 0] + [1] * 8),
        small_run("c", high=[30, -30] * 5),
    ]
    table = study_of(tmp_path, pd.concat(runs), design={"burn_in": 0}).exclusion
    assert list(table["included"]) == [True, False, False]
    assert list(table["reason"]) == [
        "",
        "detection 80.0% is not above 80.0%",
        "RMS error 30.0° is not under 30°",
    ]


def test_overlapping_windows_count_once():
    assert chance_share([-32, 32], 8) == pytest.approx(32 / 360)
    assert chance_share([-175, 175], 8) == pytest.approx(26 / 360)
    assert chance_share([0], 8) == pytest.approx(16 / 360)


def test_no_hallucinations_is_a_count_and_leaves_no_ratio(tmp_path):
    run = small_run()
    blind = run.assign(detected=run["detected"].where(run["condition"] != "none", 0))
    never_asked = run[run["condition"] != "none"].assign(participant="b")
    study = study_of(tmp_path, pd.concat([blind, never_asked]), design={"burn_in": 0})
    measures = measures_table(study, by_direction_table(study, MEASURES), MEASURES)
    assert list(measures["hallucinations"]) == [0, pd.NA]
    assert measures["p_rel"].isna().all()


def orientations(people=6, visits=("pre", "post"), trials=600):
    """Continuous orientations, with a bias of 4·sin 4θ and an SD of 3° and then of 6°."""
    rng, runs = np.random.default_rng(0), []
    for person in range(people):
        for place, visit in enumerate(visits, 1):
            shown = rng.uniform(0, 360, trials)
            error = 4 * np.sin(np.radians(4 * shown)) + rng.normal(0, 3 * place, trials)
            columns = {"direction": shown, "estimate": (shown + error) % 180}
            runs.append(pd.DataFrame(columns).assign(participant=f"p{person}", visit=visit))
    return pd.concat(runs)


def mean_errors(trials, centres):
    """Of the orientations nearest to each centre, without errors of over 45°."""
    error = (trials["estimate"] - trials["direction"] + 90) % 180 - 90
    distance = (trials["direction"].to_numpy()[:, None] - np.array(centres) + 90) % 180 - 90
    return list(error.where(error.abs() < 45).groupby(np.abs(distance).argmin(axis=1)).mean())


def test_continuous_orientations_are_measured_in_bins_at_each_visit(tmp_path):
    trials = orientations().query("not (participant == 'p0' and visit == 'post')")
    study = study_of(tmp_path, trials, design=ORIENTATION_TASK)
    cells = by_direction_table(study, MEASURES)
    assert cells["trials"].sum() == len(trials)
    summary = direction_summary_table(study, cells).set_index(["visit", "measure"]).sort_index()
    for visit, people, sd in [("pre", 6, 3), ("post", 5, 6)]:
        bias = summary.loc[visit, "bias"]
        plain = mean_errors(trials[trials["visit"] == visit], bias["direction"])
        assert list(bias["n"]) == [people] * 12
        assert list(bias["mean"]) == pytest.approx(plain, abs=0.25)
        assert summary.loc[visit, "sd"]["mean"].mean() == pytest.approx(sd, rel=0.06)
    measures = measures_table(study, cells, MEASURES)
    assert measures[["hallucinations", "p_rel", "mean_rt"]].isna().all(axis=None)
    assert not {"direction_tests", "temporal", "staircases"} & set(study.plan.tables)


def test_groups_side_by_side_have_between_subject_errors(tmp_path, simulated):
    study = study_of(tmp_path, simulated.trials, simulated.participants)
    cells = by_direction_table(study, MEASURES)
    offset = cells["participant"].map(dict(zip(study.plan.included, range(6), strict=True)))
    cells["rt"] = 1 + offset + cells["direction"] / 100  # people differ, but not in shape
    summary = direction_summary_table(study, cells)
    level, members = next(iter(study.participants.groupby("background_luminance")))
    expected = stats.sem([study.plan.included.index(name) for name in members.index])
    own = summary[(summary["level"] == level) & (summary["measure"] == "rt")]
    assert list(own["error"]) == pytest.approx([0] * 9)
    assert list(own["between_error"]) == pytest.approx([expected] * 9)
    sources = Sources({"direction_summary": summary}, load_settings(), study.plan)
    panel = draw("behaviour.by_group", sources).axes[2]
    [bars] = next(c for c in panel.containers if c.get_label() == level).lines[2]
    assert [np.ptp(bar[:, 1]) / 2 for bar in bars.get_segments()] == pytest.approx([expected] * 9)


def test_each_visit_has_the_tests_that_it_would_have_alone(tmp_path, simulated):
    first = simulated.trials.assign(visit="1")
    names = list(first["participant"].unique())
    swapped = first["participant"].map(dict(zip(names, names[::-1], strict=True)))
    moved = first["estimate"] + np.random.default_rng(0).normal(size=len(first))
    second = first.assign(visit="2", participant=swapped, estimate=moved)
    second = second[second["participant"] != names[0]]

    def tables(trials):
        study = study_of(tmp_path, trials)
        cells = by_direction_table(study, MEASURES)
        temporal = temporal_tables(study, MEASURES)
        return [
            direction_tests_table(study.plan, cells, measures_table(study, cells, MEASURES)),
            no_stimulus_table(study),
            staircase_table(study).reset_index(drop=True),
            temporal.temporal,
            temporal.learning.drop(columns="p_holm"),
        ]

    together, alone = tables(pd.concat([first, second])), tables(second.drop(columns="visit"))
    for both, expected in zip(together, alone, strict=True):
        found = both[both["visit"] == "2"].drop(columns="visit").reset_index(drop=True)
        pd.testing.assert_frame_equal(found, expected)


@pytest.mark.parametrize(
    ("period", "frequent", "directions", "sides"),
    [
        (360, [-32, 32], [-64, -32, -16, 0, 16, 64, 180], [1, 0, -1, 0, 1, -1, 0]),
        (360, [170], [-170, -10, 0, 150], [-1, 0, 1, 1]),
        (180, [80], [-80, -10, 0, 60], [-1, 0, 1, 1]),
    ],
)
def test_attraction_is_towards_the_nearest_frequent_angle(
    tmp_path, period, frequent, directions, sides
):
    spread = np.arange(-2.0, 3)
    run = pd.concat(
        block("low", shown, shown + spread + (3 * side if side else 7))
        for shown, side in [*zip(directions, sides, strict=True), (frequent[-1], 0)]
    )
    design = {"period": period, "frequent_directions": frequent, "burn_in": 0}
    study = study_of(tmp_path, run.assign(participant="a"), design=design)
    cells = by_direction_table(study, MEASURES)
    tests = direction_tests_table(study.plan, cells, measures_table(study, cells, MEASURES))
    assert tests.set_index("measure").loc["attraction", "mean"] == pytest.approx(3, abs=0.01)


def test_noels_people_are_repelled_from_the_cardinal_axes(outside_data):
    """Their bias, against each bin's plain mean error without lapses."""
    path = outside_data / "noel2021" / "trials.csv"
    study = load_study(
        load_settings({"cohort": "noel", "trials": str(path), "design": ORIENTATION_TASK})
    )
    summary = direction_summary_table(study, by_direction_table(study, MEASURES))
    bias = summary.query("measure == 'bias' and visit == '1'").set_index("direction")["mean"]
    plain = mean_errors(pd.read_csv(path).query("visit == 1"), bias.index)
    assert list(bias) == pytest.approx(plain, abs=1.5)
    assert np.corrcoef(bias, np.sin(np.radians(4 * bias.index)))[0, 1] > 0.8


def test_the_schedule_is_the_papers():
    condition, direction = schedule(np.random.default_rng(0))
    counts = pd.crosstab(condition, np.abs(direction) == 32)
    assert counts.sum(axis=1).to_dict() == {
        "high": 67,
        "none": 167,
        "staircase_2_1": 90,
        "staircase_4_1": 243,
    }
    assert list(counts[True]) == [34, 0, 20, 173]


def test_staircases_are_live_and_converge_on_their_target_rates(tmp_path):
    trials = simulated_study(tmp_path, 0, participants=60).trials
    rates = trials[trials["settled"]].groupby("condition")["detected"].mean()
    assert list(rates[["staircase_2_1", "staircase_4_1"]]) == pytest.approx(
        [0.5 ** (1 / 2), 0.5 ** (1 / 4)], abs=0.02
    )
    own = trials[
        (trials["participant"] == trials["participant"].iloc[0])
        & (trials["condition"] == "staircase_2_1")
    ]
    assert list(own["contrast"].diff()[1:] > 0) == list(own["detected"][:-1] == 0)


def test_detection_within_a_staircase_ranks_fishers_mid_p(tmp_path):
    study = simulated_study(tmp_path, 0, participants=30, learning_trials=None)
    advantages = []
    for _, own in study.trials.query("condition == 'staircase_2_1'").groupby("participant"):
        counts = pd.crosstab(own["frequent"], own["seen"])
        less, greater = (stats.fisher_exact(counts, tail).pvalue for tail in ("less", "greater"))
        advantages.append(less - greater)
    expected = stats.wilcoxon(advantages, alternative="greater", method="approx", correction=True)
    found = temporal_tables(study, MEASURES).learning.set_index(["measure", "condition"])["p"]
    assert found["detection_ratio", "staircase_2_1"] == pytest.approx(expected.pvalue)


def test_pooling_the_staircases_feigns_learning_and_the_tests_within_them_do_not(tmp_path):
    naive = temporal_tables(
        simulated_study(tmp_path, 0, participants=150, learning_trials=None), MEASURES
    )
    assert naive.temporal.query("measure == 'detection_ratio'")["p"].iloc[-1] < 1e-6
    assert naive.learning["p_holm"].min() > 0.05
    learned = temporal_tables(simulated_study(tmp_path, 0, participants=150), MEASURES)
    assert learned.learning["p_holm"].max() < 0.05
    for measure, tests in learned.temporal.groupby("measure"):
        [onset] = learned.onsets.query(f"measure == '{measure}' and condition == 'pooled'")["onset"]
        assert onset == max(tests.loc[~(tests["p"] < 0.05), "trials"], default=0) + 30
