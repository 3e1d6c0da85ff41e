import json
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.io import loadmat

import brute_force_rivals
from movingdots.circular import wrap
from movingdots.data.sitting import Design, Sitting
from movingdots.fitting.fit import fit
from movingdots.fitting.objective import Objective
from movingdots.likelihood.likelihood import Likelihood, log_likelihood
from movingdots.models import MODELS, constrained
from movingdots.simulation.design import PAPER, low_contrast_directions
from movingdots.simulation.recovery import draw_truth
from movingdots.simulation.sittings import simulate
from settings_of_models import (
    ORIENTATIONS,
    anywhere_in_bounds,
    predict,
    scattered_trials,
    unanswered,
)

RIVALS = ["NO_PRIOR", "SAMPLE", "SWITCH", "EFFICIENT", "LEARN"]


def noel_visit(outside_data, participant, visit, sigma_m=None):
    trials = pd.read_csv(outside_data / "noel2021" / "trials.csv")
    own = trials[(trials["participant"] == participant) & (trials["visit"] == visit)]
    angles = wrap(own[["direction", "estimate"]].to_numpy().T, 180)
    return Sitting.of(*angles, sigma_m, ORIENTATIONS)


def integration_error(name, seed):
    rng, design = np.random.default_rng(seed), [PAPER, ORIENTATIONS][seed % 2]
    parameters = anywhere_in_bounds(MODELS[name], rng, design)
    trials = scattered_trials(rng, float(np.exp(rng.uniform(0, np.log(40)))), design, 60)
    expected = brute_force_rivals.log_likelihood(
        name, parameters, trials.sigma_m, trials.direction, trials.estimate, design.period
    )
    return abs(log_likelihood(MODELS[name], parameters, trials) - expected)


def test_the_rivals_match_the_reference_values_for_both_periods(outside_data):
    cases = json.loads((outside_data / "reference" / "family_cases.json").read_text())
    simulated = pd.read_csv(outside_data / "reference" / "loglik_trials.csv").to_numpy().T
    assert {(case["model"], case["period"]) for case in cases} >= {
        (name, period) for name in RIVALS for period in (180, 360)
    }
    for case in cases:
        sitting = (
            Sitting.of(*simulated, case["sigma_m"], PAPER)
            if case["period"] == 360
            else noel_visit(outside_data, "A01", 1, case["sigma_m"])
        )
        found = log_likelihood(MODELS[case["model"]], case["parameters"], sitting)
        assert found == pytest.approx(case["loglik"], abs=0.002), case


@pytest.mark.parametrize("name", RIVALS)
def test_the_integral_has_converged_anywhere_in_the_bounds(name):
    assert max(integration_error(name, seed) for seed in range(6)) < 0.01


@pytest.mark.parametrize("name", RIVALS)
@pytest.mark.parametrize("design", [PAPER, ORIENTATIONS])
def test_simulated_estimates_follow_the_density_that_scores_them(name, design):
    rng, model = np.random.default_rng(1), MODELS[name]
    parameters = draw_truth(model, rng)
    blank = unanswered(rng.choice(PAPER.directions, 1500), parameters.pop("sigma_m"), design)
    sitting = simulate(model, parameters, blank, rng)
    angles, density, _ = predict(model, parameters, sitting, 720)
    below = angles < sitting.estimate[:, None]
    assert (
        stats.kstest((density * below).sum(axis=1) / density.sum(axis=1), "uniform").pvalue > 1e-3
    )
    at_estimates = [
        np.interp(estimate, angles, own, period=design.period)
        for estimate, own in zip(sitting.estimate, density, strict=True)
    ]
    assert np.log(np.degrees(at_estimates)).mean() == pytest.approx(
        log_likelihood(model, parameters, sitting) / 1500, abs=0.001
    )


@pytest.mark.parametrize("name", ["BAYES", *RIVALS])
@pytest.mark.parametrize("directions", [PAPER.directions, ()])
def test_a_parameter_by_level_acts_on_its_own_trials(name, directions):
    rng, design = np.random.default_rng(2), Design(directions, (), 360, {"noise": ("lo", "hi")})
    level = rng.choice(["lo", "hi"], 200).astype(object)
    sitting = replace(scattered_trials(rng, 8, design), columns={"noise": level})
    plain = draw_truth(MODELS[name], rng)
    own = {"lo": plain.pop("sigma_sens"), "hi": 30}
    apart = [
        log_likelihood(
            MODELS[name], plain | {"sigma_sens": value}, replace(sitting, scored=level == each)
        )
        for each, value in own.items()
    ]
    by_level = constrained(MODELS[name], {"sigma_sens": {"by": "noise"}})
    named = plain | {f"sigma_sens[{each}]": value for each, value in own.items()}
    assert log_likelihood(by_level, named, sitting) == pytest.approx(sum(apart), abs=0.002)


def test_efficient_reaches_the_best_fits_known(outside_data):
    known = pd.read_csv(outside_data / "reference" / "noel_efficient.csv")
    for row in known.head(4).itertuples():
        found = fit(MODELS["EFFICIENT"], noel_visit(outside_data, row.participant, row.visit))
        assert (found.n, found.k) == (row.n, 4)
        assert found.loglik > row.loglik - 0.05


def test_without_motor_noise_no_prior_is_the_standard_mixture(outside_data):
    errors = loadmat(outside_data / "memtoolbox" / "subject1.mat")["errors"].ravel()
    found = fit(MODELS["NO_PRIOR"], Sitting.of(0 * errors, errors, None, Design((0,), ())))
    assert found.k == 2
    assert found.parameters["alpha"] == pytest.approx(0.093, abs=0.0005)
    assert np.radians(found.parameters["sigma_sens"]) ** -2 == pytest.approx(11.07, abs=0.01)


@pytest.mark.parametrize("name", ["BAYES", "SAMPLE", "EFFICIENT", "LEARN"])
def test_ten_thousand_continuous_directions_take_little_memory(name):
    sitting = scattered_trials(np.random.default_rng(0), 8, Design((), ()), 10_000)
    objective = Objective(Likelihood(MODELS[name], sitting))
    tracemalloc.start()
    objective.slopes(np.linspace(0.3, 0.7, 4)[:, None] + 0 * objective.kin, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6


def test_the_papers_design_shows_directions_in_no_order_for_a_model_to_learn_from():
    shown = low_contrast_directions(2000, np.random.default_rng(0))
    assert abs(np.corrcoef(shown[1:], shown[:-1])[0, 1]) < 0.1
