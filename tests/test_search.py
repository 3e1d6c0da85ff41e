"""The search's remedies, each on a simulated person whose maximum it takes to find."""

import gc

import numpy as np
import pytest

import brute_force
import movingdots as md
from global_search import evolved
from movingdots.data.sitting import Design, Sitting
from movingdots.fitting import maximum
from movingdots.likelihood.likelihood import Likelihood
from movingdots.models import MODELS
from simulated_people import person


@pytest.mark.parametrize(("model", "number"), [("BAYES", 15), ("BAYES_var", 28), ("ADD1", 46)])
def test_a_twin_within_a_few_standard_errors_is_found(model, number):
    sitting = person(number, 106)
    assert md.fit(model, sitting).loglik > evolved(Likelihood(MODELS[model], sitting)) - 0.01


@pytest.mark.parametrize(("model", "number"), [("BAYES", 10), ("SAMPLE", 12)])
def test_scattered_responses_are_tried_as_noise_as_well_as_lapses(model, number):
    sitting = person(number, 106)
    assert md.fit(model, sitting).loglik > md.fit(model, sitting, effort=8).loglik - 0.01


def test_locating_the_peaks_on_some_trials_gives_the_maximum_of_them_all(monkeypatch):
    directions = np.random.default_rng(0).uniform(-180, 180, 2000)
    blank = Sitting.of(directions, np.zeros(2000), 10, Design((), ()))
    truth = {"theta_exp": 60, "sigma_exp": 25, "sigma_sens": 20, "alpha": 0.1}
    sitting = md.simulate("BAYES", truth, like=blank)
    fewer = maximum._thinned(Likelihood(MODELS["BAYES"], sitting), sitting)
    assert fewer.scored.sum() < 1000
    quick = md.fit("BAYES", sitting)
    monkeypatch.setattr(maximum, "_thinned", lambda *arguments: None)
    assert quick.n == 2000
    assert quick.loglik == pytest.approx(md.fit("BAYES", sitting).loglik, abs=0.01)


@pytest.mark.parametrize("model", MODELS)
def test_an_evaluation_leaves_no_arrays_waiting_for_the_collector(model):
    likelihood = Likelihood(MODELS[model], person(0, 106))
    likelihood(likelihood.map.typical[None])
    gc.collect()
    gc.disable()
    try:
        likelihood(likelihood.map.typical[None])
        assert gc.collect() == 0
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("model", "number", "kind"),
    [
        ("BAYES", 50, "a twin with no lapses"),
        ("BAYES_varmin", 36, "modes that part"),
        ("ADD1_m", 52, "a mode that the guess rates hide"),
        ("ADD1_m", 94, "a rate beside a cliff"),
        ("BAYES_varmin", 44, "more noise and fewer lapses"),
        ("BAYES_pi", 40, "a mode across the axis"),
    ],
)
def test_a_maximum_that_is_only_slightly_higher_is_found(model, number, kind):
    sitting = person(number, 107)
    assert md.fit(model, sitting).loglik > md.fit(model, sitting, effort=20).loglik - 0.01, kind


def test_a_ridge_is_followed_to_where_dots_are_hardly_expected():
    sitting = person(52, 107)
    found = md.fit("BAYES_full", sitting)
    assert found.parameters["b"] < 1e-3
    assert found.loglik > evolved(Likelihood(MODELS["BAYES_full"], sitting)) - 0.01


@pytest.mark.parametrize(
    ("number", "values"),
    [
        (253, [39.07, 1, 1.522, 0.039, 0.9767, 0, 0.68]),  # with scattered responses
        (323, [111.6, 1, 2.296, 0.2024, 0.42, 0, 0.7583]),
    ],
)
def test_a_narrow_prior_is_found_where_the_signal_is_proof_of_dots(number, values):
    sitting, model = person(number, 107), MODELS["BAYES_full_max"]
    narrow = {each.name: value for each, value in zip(model.parameters, values, strict=True)}

    def height(parameters):
        return brute_force.log_likelihood(
            model.name, parameters, sitting.sigma_m, sitting.direction, sitting.estimate
        )

    found = md.fit(model.name, sitting)
    assert height(found.parameters) == pytest.approx(found.loglik, abs=0.01)
    assert found.loglik > height(narrow) - 0.01 > max(height(narrow | {"c": 1e-9}), -312)
