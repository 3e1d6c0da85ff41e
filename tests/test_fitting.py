import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import optimize

import brute_force
from helpers import laquitaine_config
from movingdots.config import load_settings
from movingdots.fitting.cross_validation import cross_validate
from movingdots.fitting.fit import fit
from movingdots.fitting.objective import Objective
from movingdots.fitting.result import Fit
from movingdots.likelihood.likelihood import Likelihood, log_likelihood
from movingdots.likelihood.resolution import ROUGH
from movingdots.models import MODELS, constrained
from movingdots.pipeline.study import load_study
from movingdots.simulation.design import PAPER
from movingdots.simulation.recovery import draw_truth, synthetic_responses

BAYES = MODELS["BAYES"]


def person(name, seed, trials=200, spread=1):
    rng = np.random.default_rng(seed)
    truth = draw_truth(MODELS[name], rng, spread)
    return truth, synthetic_responses(MODELS[name], truth, rng, trials)


@pytest.mark.parametrize("name", MODELS)
def test_a_fit_beats_the_truth_and_reports_its_own_likelihood(name):
    truth, responses = person(name, 3)
    del truth["sigma_m"]
    found = fit(MODELS[name], responses)
    assert found.converged
    assert found.loglik > log_likelihood(MODELS[name], truth, responses)
    assert found.loglik == pytest.approx(
        log_likelihood(MODELS[name], found.parameters, responses), abs=1e-3
    )
    assert found.bic == pytest.approx(
        -2 * found.loglik + len(truth) * np.log(responses.scored.sum())
    )
    assert found.parameters.get("c", 0) <= found.parameters.get("d", 1)


@pytest.mark.parametrize(("source", "seed"), [("BAYES", 0), ("ADD2", 1), ("BAYES_P", 2)])
def test_no_model_fits_worse_than_one_that_it_contains(source, seed):
    _, responses = person(source, seed, spread=3)
    fits = {}
    for name, model in MODELS.items():
        if model.detects or not model.in_paper:
            continue
        smaller = model.contained(PAPER)
        fits[name] = fit(model, responses, smaller and fits[smaller.name])
    for smaller, larger in [
        *[("BAYES", "BAYES_varmin"), ("BAYES_varmin", "BAYES_var"), ("BAYES", "BAYES_pi")],
        *[("ADD1", "ADD2"), ("ADD1_m", "ADD2_m")],
    ]:
        reached = log_likelihood(MODELS[larger], fits[larger].parameters, responses)
        assert reached > fits[smaller].loglik - 1e-3
        assert fits[larger].loglik >= fits[smaller].loglik


@pytest.mark.parametrize("seed", range(3))
def test_another_global_optimiser_finds_nothing_better(seed):
    _, responses = person("BAYES", seed, spread=3)
    likelihood = Likelihood(BAYES, responses)
    bounds = likelihood.map.bounds.T
    rival = optimize.differential_evolution(
        lambda points: -likelihood(points.T),
        bounds,
        rng=0,
        vectorized=True,
        updating="deferred",
        polish=False,
        tol=1e-5,
    )
    assert fit(BAYES, responses).loglik > likelihood.converged(rival.x)[0] - 0.01


def test_the_slope_is_sound_where_an_asymmetric_observers_leaps_coincide():
    """As they do at every start from BAYES. A rule that changed with the step would show here."""
    _, responses = person("BAYES", 0, spread=3)
    objective = Objective(Likelihood(MODELS["BAYES_pi"], responses))
    points = np.random.default_rng(0).uniform(0.2, 0.9, (40, 6))
    points[:, 1], points[:, 5] = 1 - points[:, 0], 0.5
    rough, fine = (objective.slopes(points, refinement).gradient for refinement in (ROUGH, 8))
    assert (np.abs(rough - fine).max(axis=1) < 0.05 * np.abs(fine).max(axis=1)).all()


def test_many_trials_give_back_the_truth():
    truth, responses = person("BAYES", 4, trials=20_000)
    found = fit(BAYES, replace(responses, sigma_m=truth.pop("sigma_m")))
    assert found.parameters == pytest.approx(truth, rel=0.12)


def test_too_few_trials_are_not_fitted_and_the_file_is_valid_json(tmp_path):
    _, responses = person("BAYES", 0, trials=20)
    skipped = fit(MODELS["ADD2"], responses)
    assert "20 seen trials" in skipped.skipped
    skipped.save(tmp_path / "fit.json")
    assert (
        json.loads((tmp_path / "fit.json").read_text(), parse_constant=pytest.fail)["bic"] is None
    )
    assert np.isnan(Fit.load(tmp_path / "fit.json").bic)


def test_a_direction_with_no_trials_gets_no_value_and_bounds_are_flagged(tmp_path):
    _, responses = person("BAYES", 0)
    exact = np.where(np.abs(responses.direction) == 64, np.nan, responses.direction)
    found = fit(MODELS["ADD1_m"], replace(responses, estimate=exact))
    found.save(tmp_path / "fit.json")
    assert np.isnan(Fit.load(tmp_path / "fit.json").parameters["a_64"])
    assert {"alpha", "sigma_sens", "a_0"} <= set(found.on_bound)
    assert "a_64" not in found.on_bound


def test_laquitaine_fits_match_the_best_known(outside_data):
    study = load_study(load_settings(laquitaine_config(outside_data)))
    reference = pd.read_csv(
        outside_data / "reference" / "laquitaine_bayes.csv", dtype={"participant": str}
    )
    assert study.plan.included == list(reference["participant"])
    assert list(study.exclusion["rms_error"]) == pytest.approx(
        list(reference["rms_error"]), abs=0.001
    )
    for row in reference.itertuples():
        found = fit(BAYES, study.responses(row.participant))
        assert (found.n, found.sigma_m) == pytest.approx((row.n, row.sigma_m), abs=0.002)
        assert found.loglik > row.loglik - 0.01


def test_a_real_maximum_on_the_ridge_of_cancellation_is_found(outside_data):
    study = load_study(load_settings(laquitaine_config(outside_data)))
    responses = study.responses(study.plan.included[0])
    # The best setting that any search has found.
    best_known = {"theta_p": 4.0573, "theta_n": -178.7768, "pi": 0.212447, "alpha": 0.0776}
    best_known |= {"sigma_exp": 36.41392, "sigma_sens": 67.61948}
    height = brute_force.log_likelihood(
        "BAYES_pi", best_known, responses.sigma_m, responses.direction, responses.estimate
    )
    assert fit(MODELS["BAYES_pi"], responses).loglik > height - 0.01


@pytest.mark.parametrize("name", ["BAYES", "SWITCH", "LEARN"])
def test_perfect_responses_give_no_confident_prior(name):
    _, responses = person("BAYES", 0, trials=60)
    found = fit(MODELS[name], replace(responses, estimate=responses.direction, sigma_m=1.0))
    of_prior = {p.name for p in MODELS[name].parameters if p.of_prior}
    assert of_prior <= set(found.uninformed)


def test_a_clear_prior_is_not_flagged_and_one_whose_modes_have_merged_is():
    rng = np.random.default_rng(0)
    truth = {"theta_exp": 40, "sigma_exp": 12, "sigma_sens": 12, "alpha": 0.1, "sigma_m": 8}
    assert not fit(BAYES, synthetic_responses(BAYES, truth, rng, 400)).flags
    merged = [
        fit(BAYES, synthetic_responses(BAYES, truth | {"theta_exp": 0, "sigma_exp": 30}, rng))
        for _ in range(8)
    ]
    near_zero = [each for each in merged if each.parameters["theta_exp"] < 1]
    assert near_zero
    assert all("theta_exp" in each.flags for each in near_zero)


def test_fixed_values_and_bounds_hold_and_only_free_parameters_count():
    _, responses = person("BAYES", 0)
    entries = {"theta_exp": {"fixed": 32}, "sigma_sens": {"bounds": [20, 30]}}
    for name, k in [("BAYES", 3), ("BAYES_var", 7), ("BAYES_full_max", 6)]:
        model = constrained(MODELS[name], entries)
        found = fit(model, responses)
        noises = [value for key, value in found.parameters.items() if "sigma_sens" in key]
        assert (found.k, found.parameters["theta_exp"], found.fixed) == (k, 32, ["theta_exp"])
        assert 20 <= min(noises) <= max(noises) <= 30
        assert found.loglik == pytest.approx(
            log_likelihood(MODELS[name], found.parameters, responses), abs=1e-3
        )


def test_a_free_motor_noise_counts_towards_k_and_fits_no_worse_than_the_measured_one():
    _, responses = person("BAYES", 1)
    measured, free = fit(BAYES, responses), fit(BAYES, replace(responses, sigma_m=None))
    assert (measured.k, free.k) == (4, 5)
    assert free.loglik >= measured.loglik
    assert free.sigma_m == free.parameters["sigma_m"]


@pytest.mark.parametrize(("name", "trials"), [("BAYES", 200), ("SWITCH", 2000), ("ADD1", 200)])
def test_each_fold_is_scored_under_the_best_fit_to_the_others(name, trials):
    (_, responses), model = person(name, 5, trials), MODELS[name]
    fold, expected = np.arange(len(responses.scored)) % 5, 0
    for each in range(5):
        held = responses.scored & (fold == each)
        trained = fit(model, replace(responses, scored=responses.scored & ~held))
        likelihood = Likelihood(model, replace(responses, scored=held))
        density = np.exp(likelihood.by_trial(likelihood.map.vector(trained.parameters)[None], 8))
        share = 1 / (1 + trained.n)
        expected += np.log((1 - share) * density + share / (2 * np.pi)).sum()
    found = cross_validate(model, responses, fit(model, responses), 5)
    assert found == pytest.approx((trials, expected), abs=0.05)


def test_diffuse_responses_are_searched_until_a_distant_maximum_is_found():
    truth = {"theta_exp": 96, "sigma_exp": 48, "sigma_sens": 150, "alpha": 0.45, "sigma_m": 10}
    for seed in range(4):
        sitting = synthetic_responses(MODELS["BAYES_P"], truth, np.random.default_rng(seed))
        longer = fit(MODELS["BAYES_P"], sitting, effort=3)
        assert fit(MODELS["BAYES_P"], sitting).loglik > longer.loglik - 0.01
