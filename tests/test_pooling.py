import numpy as np
import pandas as pd
import pytest
from movingdots.models.likelihood import Likelihood, log_likelihood
from scipy import optimize, special, stats

from movingdots.data.sitting import Sitting
from movingdots.fitting.fit import fit
from movingdots.models.bayes import BAYES
from movingdots.pooling import population
from movingdots.pooling.hierarchy import Hierarchy
from movingdots.pooling.person import Person
from movingdots.pooling.population import Population
from movingdots.simulation.recovery import draw_truth, synthetic_responses


@pytest.fixture(scope="module")
def cohort():
    rng = np.random.default_rng(0)
    truth = {str(i): draw_truth(BAYES, rng) for i in range(50)}
    data = {name: synthetic_responses(BAYES, values, rng) for name, values in truth.items()}
    people = {name: Person(responses, fit(BAYES, responses)) for name, responses in data.items()}
    return pd.DataFrame(truth).T, people, Hierarchy(BAYES, people, seed=0)


def test_pooling_beats_plain_fits_and_its_intervals_cover(cohort):
    truth, people, hierarchy = cohort
    found = hierarchy.estimates().set_index(["participant", "parameter"])
    true = truth.stack()[found.index]
    assert found["converged"].all()
    assert 0.9 < true.between(found["lower"], found["upper"]).mean() < 0.99
    plain = pd.DataFrame({name: person.plain.parameters for name, person in people.items()}).T
    ratios = ((found["estimate"].unstack() - truth) ** 2).mean() / ((plain - truth) ** 2).mean()
    assert (ratios[["theta_exp", "sigma_exp", "sigma_sens"]] < 1).all()


def test_an_effect_is_found_and_each_interval_holds_the_true_slope(cohort):
    truth, _, hierarchy = cohort
    trait = (-truth["sigma_m"] / truth["sigma_m"].std()).mask(truth.index == "0")
    effects = hierarchy.effects(trait).set_index("parameter")
    assert set(effects["n"]) == {49}
    assert effects["lower"]["sigma_m"] < -truth["sigma_m"].std() < effects["upper"]["sigma_m"] < 0
    assert truth.apply(trait.cov).between(effects["lower"], effects["upper"]).all()


def test_too_few_draws_are_reported(cohort, monkeypatch):
    monkeypatch.setattr(population, "_DRAWS", 100)
    monkeypatch.setattr(population, "_MOST_ROUNDS", 1)
    assert not cohort[2].estimates()["converged"].any()


def test_motor_noise_can_vary_by_setting(cohort):
    responses, parameters = cohort[1]["0"].responses, cohort[1]["0"].plain.parameters
    narrow = Likelihood(
        BAYES, Sitting.of(responses.direction, responses.estimate, 4, responses.design)
    )
    found = narrow.by_trial(
        narrow.layout.vector(parameters)[None], 4, np.array([responses.sigma_m])
    ).sum()
    assert found == pytest.approx(log_likelihood(BAYES, parameters, responses), abs=1e-3)


def test_the_population_posterior_matches_a_case_with_a_closed_form():
    """With normal measurements of one parameter, each person integrates out exactly."""
    rng, noise = np.random.default_rng(0), 0.04
    measured = rng.normal(0.4, np.hypot(0.05, noise), 30)
    points = measured[:, None] + noise * stats.norm.ppf((np.arange(500) + 0.5) / 500)
    posterior = Population(points[..., None], np.zeros(points.shape)).posterior(
        np.array([[0.5], [-2]]), rng
    )
    mean, log_sd = np.meshgrid(np.linspace(0.3, 0.5, 200), np.linspace(-6, -1.5, 200))
    height = stats.norm.logpdf(measured[:, None, None], mean, np.hypot(np.exp(log_sd), noise)).sum(
        axis=0
    )
    exact = special.softmax(
        height + stats.norm.logpdf(mean, 0.5, 0.5) + stats.norm.logpdf(log_sd, np.log(0.1), 1)
    )
    for draws, grid in zip(posterior.settings[..., 0].T, (mean, log_sd), strict=True):
        centre, weights = (exact * grid).sum(), special.softmax(posterior.log_weights)
        sd = np.sqrt((exact * (grid - centre) ** 2).sum())
        assert weights @ draws == pytest.approx(centre, abs=0.15 * sd)
        assert np.sqrt(weights @ (draws - centre) ** 2) == pytest.approx(sd, rel=0.15)


def test_the_populations_gradient():
    rng = np.random.default_rng(0)
    model = Population(rng.random((9, 40, 2)), rng.normal(size=(9, 40)), rng.normal(size=9))
    setting = np.array([0.1, 0.7, -1.5, -1, 0.05, -0.1])
    numerical = optimize.approx_fprime(setting, lambda flat: model._cost_and_gradient(flat)[0])
    assert model._cost_and_gradient(setting)[1] == pytest.approx(numerical, abs=1e-4)
