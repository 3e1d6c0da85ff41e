import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

import brute_force
from movingdots.circular import von_mises_moments
from movingdots.data.sitting import Design, Sitting
from movingdots.fitting.cancellation import cancellation_forms
from movingdots.fitting.fit import fit
from movingdots.fitting.thresholds import threshold_forms
from movingdots.likelihood import bessel
from movingdots.likelihood.likelihood import Likelihood, log_likelihood
from movingdots.models import MODELS, free_parameters
from movingdots.simulation.design import PAPER
from movingdots.simulation.recovery import draw_truth, synthetic_responses
from movingdots.simulation.sittings import simulate
from settings_of_models import anywhere_in_bounds, predict, scattered_trials, unanswered

# The paper's models, with their numbers of parameters.
BRUTE_FORCE_MODELS = {
    **{"BAYES": 4, "BAYES_P": 4, "BAYES_varmin": 5, "BAYES_var": 8, "BAYES_pi": 6},
    **{"ADD1": 9, "ADD1_m": 8, "ADD2": 13, "ADD2_m": 12, "BAYES_full": 7, "BAYES_full_max": 7},
}


def tolerance(name, usual):
    return 0.1 if name == "BAYES_full_max" else usual


def integration_error(name, seed, **fixed):
    rng = np.random.default_rng(seed)
    parameters = anywhere_in_bounds(MODELS[name], rng) | fixed
    trials = scattered_trials(rng, float(np.exp(rng.uniform(0, np.log(60)))))
    expected = brute_force.log_likelihood(
        name, parameters, trials.sigma_m, trials.direction, trials.estimate
    )
    return abs(log_likelihood(MODELS[name], parameters, trials) - expected)


def test_every_model_matches_the_reference_values(outside_data):
    trials = pd.read_csv(outside_data / "reference" / "loglik_trials.csv")
    cases = json.loads((outside_data / "reference" / "loglik_cases.json").read_text())
    assert len(cases) == 33
    for case in cases:
        responses = Sitting.of(
            trials["direction"].to_numpy(), trials["estimate"].to_numpy(), case["sigma_m"], PAPER
        )
        found = log_likelihood(MODELS[case["model"]], case["parameters"], responses)
        assert found == pytest.approx(case["loglik"], abs=tolerance(case["model"], 0.001)), case


@pytest.mark.parametrize("name", BRUTE_FORCE_MODELS)
def test_the_integral_has_converged_anywhere_in_the_bounds(name):
    assert max(integration_error(name, seed) for seed in range(30)) < tolerance(name, 0.01)


@pytest.mark.parametrize("seed", range(12))
def test_the_integral_converges_quickly_where_two_broad_modes_cancel_a_measurement(seed):
    rng, model = np.random.default_rng(seed), MODELS["BAYES_pi"]
    trials, [ridge] = scattered_trials(rng, 15), cancellation_forms(model)
    likelihood, form = Likelihood(model, trials), Likelihood(ridge.model, trials).map
    # θ_p, θ_n, σ_exp, α and the balance of the modes
    setting = rng.uniform([120, -40, 25, 0.02, 2 / 9], [180, 0, 45, 0.2, 7 / 9])
    vector = likelihood.map.flatten(ridge.rewrite(form.values(setting[None])))
    named = likelihood.map.named(vector)

    x = np.linspace(-np.pi, np.pi, 200_001)
    percepts, _ = brute_force.posterior_mean_and_evidence(named, named["sigma_sens"], x)
    assert np.cos(np.diff(percepts)).min() < 0.5, "the percept does not leap"
    expected = brute_force.log_likelihood("BAYES_pi", named, 15, trials.direction, trials.estimate)
    assert likelihood(vector[None], 4)[0] == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("edge", [0, 180])
def test_the_integral_holds_where_the_search_ties_a_threshold_to_the_evidence(edge):
    """Settings that are drawn at random never meet such a tie. It is that of a signal of 1, since
    the other's can make a miss impossible, which leaves only rounding to compare."""
    rng, model = np.random.default_rng(0), MODELS["BAYES_full_max"]
    trials, by_edge = scattered_trials(rng, 15), threshold_forms(model)[1]
    likelihood, form = Likelihood(model, trials), Likelihood(by_edge.model, trials).map
    # θ_exp, σ_exp, σ_sens, α, c and d
    for setting in rng.uniform([50, 25, 3, 0, 0, 0.6], [130, 45, 20, 0.2, 0.3, 1], (6, 6)):
        values = by_edge.rewrite(form.values(np.append(setting, edge)[None]))
        vector = likelihood.map.flatten(values)
        expected = brute_force.log_likelihood(
            model.name, likelihood.map.named(vector), 15, trials.direction, trials.estimate
        )
        assert likelihood.converged(vector)[0] == pytest.approx(expected, abs=0.1)


def test_the_integral_has_converged_where_one_mode_cancels_the_measurement():
    corner = {"sigma_exp": 180, "sigma_sens": 180, "pi": 0}
    assert max(integration_error("BAYES_pi", seed, **corner) for seed in range(20)) < 0.001


@pytest.mark.parametrize("name", BRUTE_FORCE_MODELS)
def test_simulator_density_and_story_agree(name):
    rng, count = np.random.default_rng(5), 20_000
    parameters = draw_truth(MODELS[name], rng)
    sigma_m = parameters.pop("sigma_m")
    stimuli = np.array([-48, 0, 32] + [np.nan] * MODELS[name].detects, float)
    prediction = predict(MODELS[name], parameters, unanswered(stimuli, sigma_m), 720)
    for stimulus, density, p_seen in zip(stimuli, *prediction[1:], strict=True):
        cumulative = np.cumsum(density) / density.sum()
        assert density.mean() * 360 == pytest.approx(1)
        for estimates in (
            simulate(
                MODELS[name], parameters, unanswered([stimulus] * count, sigma_m), rng
            ).estimate,
            brute_force.act_out(name, parameters, sigma_m, stimulus, count, rng),
        ):
            seen = estimates[~np.isnan(estimates)]
            quantiles = np.interp(seen, prediction.angles + 0.25, cumulative)
            # Some 140 tests are made in all, hence the level.
            assert stats.binomtest(len(seen), count, round(p_seen, 6)).pvalue > 1e-4
            assert stats.kstest(quantiles, "uniform").pvalue > 1e-4


@given(st.integers(0, 10**6), st.sampled_from(["BAYES_full", "BAYES_full_max"]))
def test_swapping_the_signals_changes_nothing(seed, name):
    rng = np.random.default_rng(seed)
    p, trials = draw_truth(MODELS[name], rng), scattered_trials(rng, 12)
    del p["sigma_m"]
    swapped = p | {"c": 1 - p["c"], "d": 1 - p["d"]}
    assert log_likelihood(MODELS[name], swapped, trials) == pytest.approx(
        log_likelihood(MODELS[name], p, trials), abs=1e-3
    )
    assert MODELS[name].canonical(swapped) == pytest.approx(p)


@given(st.floats(1e-6, 6600))
def test_the_bessel_table_matches_scipy(r):
    assert bessel.log_i0(np.array(r)) == pytest.approx(r + np.log(special.i0e(r)), abs=1e-7)
    assert bessel.log_i1_over_r(np.array(r)) == pytest.approx(
        r + np.log(special.i1e(r) / r), abs=1e-7
    )


@given(st.floats(1, 180), st.integers(2, 400))
def test_von_mises_moments_are_bessel_ratios(sigma, count):
    kappa = np.radians(sigma) ** -2
    expected = special.ive(np.arange(count), kappa) / special.i0e(kappa)
    assert von_mises_moments(np.radians([sigma]), count) == pytest.approx(expected, abs=1e-12)


def test_parameters_follow_the_design():
    assert {
        name: len(free_parameters(MODELS[name], PAPER)) for name in BRUTE_FORCE_MODELS
    } == BRUTE_FORCE_MODELS
    design = Design((-22.5, 0, 22.5, 180), (0,))
    assert list(free_parameters(MODELS["ADD2_m"], design))[3:] == [
        "a_0",
        "a_22.5",
        "a_180",
        "same_22.5",
    ]


def test_an_observer_who_says_dots_only_far_from_the_stimuli_sees_none():
    parameters = {"theta_exp": 150, "sigma_exp": 5, "sigma_sens": 2, "alpha": 0.1}
    parameters |= {"b": 0.3, "c": 0.2, "d": 0.7}
    stimuli = np.array([0.0, 32])
    prediction = predict(MODELS["BAYES_full_max"], parameters, unanswered(stimuli, 10))
    assert prediction.p_seen == pytest.approx([0, 0], abs=1e-12)


@pytest.mark.parametrize("name", BRUTE_FORCE_MODELS)
def test_a_setting_has_the_same_likelihood_in_a_batch_as_alone(name):
    """A batch shares integrals between settings that agree in some of their parameters."""
    rng = np.random.default_rng(0)
    likelihood = Likelihood(MODELS[name], scattered_trials(rng, 12))
    parents = [likelihood.map.vector(anywhere_in_bounds(MODELS[name], rng)) for _ in range(3)]
    vectors = np.choose(rng.integers(3, size=(40, len(parents[0]))), parents)
    alone = [likelihood(vector[None], 16)[0] for vector in vectors]
    assert likelihood(vectors, 16) == pytest.approx(alone, abs=tolerance(name, 0.01))


@pytest.mark.parametrize("name", ["BAYES_full", "BAYES_full_max"])
@pytest.mark.parametrize(("varied", "values"), [("sigma_sens", (5, 30)), ("b", (0.15, 0.8))])
def test_a_parameter_that_is_given_by_direction_acts_at_its_own(name, varied, values):
    plain = MODELS[name]
    parameters = tuple(
        replace(p, per_distance=lambda distance, period: True) if p.name == varied else p
        for p in plain.parameters
    )
    by_direction = replace(plain, parameters=parameters)
    shared = {p.name: p.typical for p in plain.parameters if p.name != varied}
    own = dict(zip((0, 16, 32, 48, 64), np.linspace(*values, 5), strict=True))
    trials = scattered_trials(np.random.default_rng(0), 10)

    def at(*distances):
        used = np.isin(np.abs(trials.direction), distances)
        return Sitting.of(trials.direction[used], trials.estimate[used], 10, PAPER)

    apart = sum(log_likelihood(plain, shared | {varied: own[d]}, at(d)) for d in own)
    together = log_likelihood(
        by_direction, shared | {f"{varied}_{d}": own[d] for d in own}, at(*own)
    )
    assert together == pytest.approx(apart, abs=0.002)


@pytest.mark.parametrize("name", ["BAYES_full", "BAYES_full_max"])
def test_dots_with_no_estimate_counts_as_seen_and_no_answer_counts_for_nothing(name):
    parameters = draw_truth(MODELS[name], np.random.default_rng(0))
    unseen = Sitting.of(np.array([32.0]), np.array([np.nan]), 10, PAPER)
    p_unseen = np.exp(
        brute_force.log_likelihood(name, parameters, 10, unseen.direction, unseen.estimate)
    )
    both = Sitting.of(np.array([32.0, 32]), np.full(2, np.nan), 10, PAPER)
    late = replace(both, detected=np.array([1, np.nan]))
    del parameters["sigma_m"]
    assert log_likelihood(MODELS[name], parameters, late) == pytest.approx(
        np.log(1 - p_unseen), abs=1e-3
    )


def test_answers_that_are_late_at_random_leave_the_expectation_of_dots_alone():
    rng, model = np.random.default_rng(0), MODELS["BAYES_full"]
    sitting = synthetic_responses(model, draw_truth(model, rng) | {"b": 0.4}, rng, 2000, 1000)
    late = np.where(rng.random(len(sitting.estimate)) < 1 / 3, np.nan, sitting.estimate)
    whole, part = fit(model, sitting), fit(model, replace(sitting, estimate=late))
    assert part.n == whole.n
    assert part.parameters["b"] == pytest.approx(whole.parameters["b"], abs=0.01)
