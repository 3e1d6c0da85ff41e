import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from movingdots.fitting.surface import Surface
from movingdots.models.likelihood import Likelihood, log_likelihood
from movingdots.models.task import ROUGH
from scipy import optimize, stats
from scipy.io import loadmat

import brute_force
from helpers import ROOT, laquitaine_config
from movingdots.analysis.predictions import predicted_behaviour
from movingdots.config import load_settings
from movingdots.fitting.fit import fit
from movingdots.fitting.lapse_mixture import fit_lapse_mixture
from movingdots.fitting.result import Fit
from movingdots.models import MODELS, bayes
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
        -2 * found.loglik + len(truth) * np.log(len(responses.direction))
    )
    assert found.parameters.get("c", 0) <= found.parameters.get("d", 1)


@pytest.mark.parametrize(("source", "seed"), [("BAYES", 0), ("ADD2", 1), ("BAYES_P", 2)])
def test_no_model_fits_worse_than_one_that_it_contains(source, seed):
    _, responses = person(source, seed, spread=3)
    fits = {}
    for name, model in MODELS.items():
        if model.detects:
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
    bounds = [parameter.bounds for parameter in BAYES.parameters]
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
    surface = Surface(Likelihood(MODELS["BAYES_pi"], responses))
    points = np.random.default_rng(0).uniform(0.2, 0.9, (40, 6))
    points[:, 1], points[:, 5] = 1 - points[:, 0], 0.5
    rough, fine = (surface.slopes(points, refinement)[1] for refinement in (ROUGH, 8))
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


def valton_errors(outside_data):
    """Ours minus the authors' predicted bias and SD, with σ_m fitted to their SDs."""
    authors = loadmat(outside_data / "valton2019" / "Bayes_P_SCZ_data.mat")
    measures, names = load_settings()["measures"], [p.name for p in BAYES.parameters]
    errors = []
    for values, bias, sd in zip(
        authors["params"], authors["bias_m"], authors["std_m"], strict=True
    ):

        def error(sigma_m, values=values, expected=(bias, sd)):
            theirs = Fit("BAYES_P", 0, 4, sigma_m, parameters=dict(zip(names, values, strict=True)))
            return (
                predicted_behaviour(theirs, PAPER, measures)[["bias", "sd"]].to_numpy().T - expected
            )

        best = optimize.minimize_scalar(
            lambda s: np.abs(error(s)[1]).mean(), bounds=(2, 30), options={"xatol": 0.1}
        )
        errors.append(error(best.x))
    return np.abs(errors)


def test_bayes_p_gives_the_authors_predictions(outside_data):
    assert (np.median(valton_errors(outside_data), axis=(0, 2)) <= 0.4).all()


def test_the_lapse_mixture_gives_memtoolbox_values(outside_data):
    errors = loadmat(outside_data / "memtoolbox" / "subject1.mat")["errors"].ravel()
    found = fit_lapse_mixture(errors, centred=True)
    assert found.lapse == pytest.approx(0.093, abs=0.0005)
    assert np.radians(found.sd) ** -2 == pytest.approx(11.07, abs=0.01)


@given(st.integers(0, 10**6), st.integers(5, 40), st.floats(-180, 180))
def test_the_lapse_mixture_beats_a_grid_search(seed, count, centre):
    rng = np.random.default_rng(seed)
    errors = np.where(
        rng.random(count) < 0.15, rng.uniform(-180, 180, count), rng.normal(centre, 13, count)
    )
    errors = (errors + 180) % 360 - 180

    def height(mean, sd, lapse):
        bell = stats.vonmises.pdf(np.radians(errors - mean), np.radians(sd) ** -2)
        return np.log((1 - lapse) * bell + (lapse + 1e-12) / (2 * np.pi)).sum(axis=-1)

    grid = np.ix_(np.arange(-180, 180, 2), np.geomspace(2, 90, 20), np.linspace(0, 0.9, 10), [0])[
        :3
    ]
    assert height(*fit_lapse_mixture(errors, sd_bounds=(2, 90))) > height(*grid).max() - 1e-3


def test_the_documented_twelfth_model_needs_no_other_edit():
    [example] = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "extending.md").read_text(), re.DOTALL
    )
    namespace = dict(vars(bayes))
    exec(example, namespace)
    rotated, rng = namespace["BAYES_ROTATED"], np.random.default_rng(0)
    truth = draw_truth(BAYES, rng) | {"theta_shift": 12}
    found = fit(rotated, synthetic_responses(rotated, truth, rng, 1000))
    assert found.parameters["theta_shift"] == pytest.approx(12, abs=1.5)
