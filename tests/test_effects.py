"""The population's sampler and the designs it is asked about, on exactly normal likelihoods."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, special, stats

from movingdots.errors import InputError
from movingdots.models.parameters import number
from movingdots.pooling import gibbs, posterior, verdicts
from movingdots.pooling.diagnostics import pareto_k
from movingdots.pooling.pool import Aim, Pool
from movingdots.pooling.posterior import Posterior
from movingdots.pooling.predictors import refuse_collinear
from movingdots.pooling.regression import Regression, sittings_table
from movingdots.pooling.sample import Check, Sample
from movingdots.pooling.scale import LatentScale
from movingdots.pooling.sites import Sites
from movingdots.pooling.surrogate import Bells, Normal
from movingdots.statistics.reliability import icc_3_1

# Away from its bounds, this parameter is its own latent value.
SCALE = LatentScale({"x": number(0, 1)}, 360)
POPULATION = Normal(np.array([0.5]), np.array([[0.01]]))


def evidence_of(log_likelihood, *start):
    informed = np.ones(len(start), bool)
    return SimpleNamespace(log_likelihood=log_likelihood, start=np.array(start), informed=informed)


def sample_of(evidence, population=POPULATION, rounds=2):
    sample = Sample(evidence, np.random.default_rng(0))
    for _ in range(rounds):
        sample.extend(evidence, population, 4)
        sample.refit(population)
    return sample


def posterior_of(measured, noise, people=None, *asked):
    """`measured` is (person, visit), with NaN for a missed visit."""
    values = pd.DataFrame(measured).rename(index=str, columns=lambda i: str(i + 1))
    evidence = {
        key: evidence_of(lambda z, x=x: -(((z[:, 0] - x) / noise) ** 2) / 2, x)
        for key, x in values.stack().dropna().items()
    }
    samples = {key: sample_of(each) for key, each in evidence.items()}
    pool = Pool(Aim(SCALE, False, POPULATION), samples, lambda key, aim: evidence[key], 0)
    table = pd.DataFrame(people, range(len(values))).rename(index=str)
    return Posterior(pool, Regression(sittings_table(pool.keys, list(values)), table, *asked))


def effects_of(*arguments):
    return pd.concat(posterior_of(*arguments).effects()).set_index(["trait", "level"])


def test_a_posterior_with_visits_matches_integration_on_a_grid():
    """Given both SDs the data are jointly normal, so all else integrates out exactly."""
    rng, noise, count = np.random.default_rng(0), 0.03, 12
    measured = rng.normal(0.5, 0.05, (count, 1)) + rng.normal([0, 0.03], 0.045, (count, 2))
    measured[0, 1] = np.nan
    person, visit = np.nonzero(~np.isnan(measured))
    residual, coded = measured[person, visit] - gibbs.INTERCEPT_MEAN, (2 * visit - 1) / np.sqrt(2)
    fixed = gibbs.INTERCEPT_SD**2 + gibbs.COEFFICIENT_SD**2 * np.outer(coded, coded)
    stable, deviation = (
        g.reshape(-1, 1, 1) for g in np.meshgrid(*[np.arange(1, 200, 2) / 1000] * 2)
    )
    latent = fixed + stable**2 * (person == person[:, None]) + deviation**2 * np.eye(len(person))
    precision = np.linalg.inv(latent + noise**2 * np.eye(len(person)))
    prior = (
        stats.t(gibbs.SD_FREEDOM, scale=gibbs.SD_SCALE).logpdf([stable, deviation]).sum(0).ravel()
    )
    weights = special.softmax(
        prior + (np.linalg.slogdet(precision)[1] - precision @ residual @ residual) / 2
    )

    def check(row, covariance, variance, offset=0):
        pull = np.matvec(precision, covariance)
        mean, sd = offset + pull @ residual, np.sqrt(variance - np.vecdot(pull, covariance))
        assert row["estimate"] == pytest.approx(weights @ mean, abs=0.05 * weights @ sd)
        shares = [weights @ stats.norm.cdf(row[end], mean, sd) for end in ("lower", "upper")]
        assert shares == pytest.approx([0.025, 0.975], abs=0.008)

    found = posterior_of(measured, noise)
    change = np.sqrt(2) * gibbs.COEFFICIENT_SD**2 * coded
    check(found.effects()[0].iloc[0], change, 2 * gibbs.COEFFICIENT_SD**2)
    for i in (0, 5):
        check(found.individuals().iloc[i], latent[:, i], latent[:, i, i], gibbs.INTERCEPT_MEAN)
    icc = weights @ (stable**2 / (stable**2 + deviation**2)).ravel()
    assert found.reliability()["estimate"][0] == pytest.approx(icc, abs=0.02)


def test_bells_follow_a_curved_likelihood_with_two_peaks():
    def log_likelihood(z):
        x, y = (z.T - 0.5) / 0.05
        return np.logaddexp(-(x**2) / 2 - (y - 0.4 * x**2) ** 2, -((x - 2) ** 2) - (y + 2) ** 2)

    population = Normal(np.array([0.5, 0.5]), 0.01 * np.eye(2))
    sample = sample_of(evidence_of(log_likelihood, 0.5, 0.5), population, rounds=4)
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 201)] * 2), axis=-1).reshape(-1, 2)
    true, found = (
        special.softmax(each(grid) + population.log_density(grid))
        for each in (log_likelihood, sample.bells)
    )
    assert sample.check(population).passed
    assert 1 - np.sqrt(true * found).sum() < 0.01
    elsewhere = Normal(np.array([0.1, 0.1]), 1e-4 * np.eye(2))
    assert not sample.check(elsewhere).passed


def test_weights_with_a_heavy_tail_fail_however_many_they_are_worth():
    quantiles = (np.arange(4000) + 0.5) / 4000
    for shape in (0.3, 0.9):
        weights = stats.genpareto(shape).ppf(quantiles)
        assert pareto_k(np.log(weights)) == pytest.approx(shape, abs=0.07)
    assert Check(1000, 0.3, 0).passed and not Check(1000, 0.9, 0).passed


def test_adjusting_removes_a_difference_that_a_covariate_explains():
    rng, group = np.random.default_rng(0), np.resize(["b", "a", "c"], 60)
    age, sex = rng.normal(40 + 15 * (group == "a"), 8), rng.choice(["f", "m"], 60)
    measured = rng.normal(0.3 + 0.004 * age + 0.03 * (sex == "f") + 0.05 * (group == "c"), 0.02)
    people = {"group": group, "age": np.append(np.nan, age[1:]), "sex": sex}
    raw = effects_of(measured, 0.01, people, "group", ["b", "a", "c"])
    adjusted = effects_of(measured, 0.01, people, "group", ["b", "a", "c"], ["age", "sex"])
    assert list(raw["verdict"]) == [verdicts.CLEAR] * 2
    assert list(adjusted["verdict"]) == [verdicts.UNCLEAR, verdicts.CLEAR]
    assert set(adjusted["left_out"]) == {1} and set(adjusted["n"]) == {39}
    design = np.column_stack([group == "a", group == "c", np.ones(60), age, sex == "f"])
    least_squares = np.linalg.lstsq(design[1:], measured[1:])[0]
    assert list(adjusted["estimate"]) == pytest.approx(least_squares[:2], abs=0.001)


def test_a_traits_slope_is_for_one_sd_and_its_interaction_is_on_the_change():
    rng = np.random.default_rng(0)
    trait = rng.normal(20, 7, 40)
    measured = rng.normal(0.3 + trait[:, None] * [0.002, 0.01], 0.02)
    found = effects_of(measured, 0.01, {"AQ": trait}, "AQ")["estimate"]
    first, second = np.polyfit(stats.zscore(trait, ddof=1), measured, 1)[0]
    assert found["AQ", ""] == pytest.approx((first + second) / 2, abs=0.001)
    assert found["AQ:visit", "2"] == pytest.approx(second - first, abs=0.001)


def test_pooled_reliability_sees_through_the_noise_of_measurement():
    rng = np.random.default_rng(0)
    true = rng.normal(0.5, 0.06 * np.sqrt(0.85), (120, 1)) + rng.normal(
        0, 0.06 * np.sqrt(0.15), (120, 2)
    )
    measured = rng.normal(true, 0.06)
    [found] = posterior_of(measured, 0.06).reliability().to_dict("records")
    assert found["lower"] < 0.85 < found["upper"] and found["converged"]
    assert icc_3_1(measured).upper < 0.7 < found["estimate"]


def test_awkward_cells_get_a_reason_and_no_number():
    group = np.array(["control"] * 6 + ["patient"] * 6 + ["sibling"])
    measured = np.random.default_rng(0).normal(0.5, 0.05, (13, 3))
    measured[group == "patient", 1], measured[0, 0] = np.nan, np.nan
    found = effects_of(measured, 0.02, {"g": group}, "g", ["control", "patient", "sibling"])
    estimated = found.index[found["estimate"].notna()]
    assert list(estimated) == [("g", "patient"), ("g:visit", "patient:3")]
    assert set(found.drop(estimated)["verdict"]) == {verdicts.NOT_ESTIMATED}
    assert found["per"]["g", "patient"].endswith("at visit 1 and 3")
    assert "nobody in g patient at both visits 1 and 2" in found["note"]["g:visit", "patient:2"]
    assert "only one person in g sibling" in found["note"]["g", "sibling"]


@pytest.mark.parametrize(
    ("people", "reason"),
    [
        ({"AQ": [1, 2, 3, 4, None, None], "a": [1, 5, 2, 7, 3, 3]}, "fewer than 5 people"),
        ({"AQ": [1, 1, 1, 1, 1, 2], "a": [1, 5, 2, 7, 3, None]}, "the same AQ"),
        ({"AQ": [1, 2, 3, 4, 5, 6], "a": list("wxyzwx")}, "too few for so many"),
    ],
)
def test_too_little_left_after_adjusting_gets_a_reason(people, reason):
    [found] = effects_of(np.linspace(0.4, 0.6, 6), 0.02, people, "AQ", [], ["a"]).to_dict("records")
    assert found["verdict"] == verdicts.NOT_ESTIMATED and reason in found["note"]


def test_one_repeated_person_gives_no_change_and_no_reliability():
    measured = np.random.default_rng(0).normal(0.5, 0.05, (10, 2))
    measured[1:5, 0], measured[5:, 1] = np.nan, np.nan
    found = posterior_of(measured, 0.02)
    assert "only one person at both visits" in found.effects()[0]["note"][0]
    assert "estimate" not in found.reliability()
    assert found.individuals()["converged"].all()


def test_collinear_and_constant_covariates_are_refused_by_name():
    people = pd.DataFrame({"AQ": [3, 1, 4, 1, 5, 9, 2], "years": [20, 31, 25, 60, 44, 38, 52]})
    people = people.assign(months=12 * people["years"], site="a")
    with pytest.raises(InputError, match="'years', 'months'"):
        refuse_collinear(people, ["AQ"], ["years", "months"])
    with pytest.raises(InputError, match="'site' does not vary"):
        refuse_collinear(people, ["AQ"], ["site"])


@pytest.mark.parametrize(("limit", "value"), [("ENOUGH_DRAWS", 1e9), ("MOST_FAILING", -1)])
def test_a_failed_check_allows_no_conclusion(monkeypatch, limit, value):
    monkeypatch.setattr(posterior, limit, value)
    monkeypatch.setattr(posterior, "_MOST_RUNS", 1)
    trait = np.arange(12.0)
    found = effects_of(0.3 + 0.03 * trait + 0.01 * (trait % 3), 0.02, {"AQ": trait}, "AQ")
    assert found["lower"].item() > 0
    assert found["verdict"].item() == verdicts.FAILED and not found["converged"].item()


def test_an_interval_that_spans_the_bounds_is_not_converged(monkeypatch):
    monkeypatch.setattr(gibbs, "COEFFICIENT_SD", 5)
    found = effects_of(np.full(6, 0.5), 1e3, {"g": list("ababab")}, "g", ["a", "b"])
    assert found["upper"].item() - found["lower"].item() > 1.9
    assert found["verdict"].item() == verdicts.UNINFORMED and not found["converged"].item()


def test_people_who_do_not_differ_leave_every_precision_within_the_reach_of_rounding():
    rng, size = np.random.default_rng(0), 12
    bells = [Bells.around(rng.normal(0.3, 0.02, size), np.eye(size) / 0.05) for _ in range(8)]
    samples = [SimpleNamespace(informed=np.ones(size, bool), bells=each) for each in bells]
    start = Normal(np.full(size, 0.3), np.eye(size) * 0.03**2)
    draws = gibbs.Gibbs(Sites(samples, np.arange(8)), np.ones((8, 1)), start, 24, rng).run(500)
    assert np.linalg.inv(draws.deviation).max() < 1e12


def test_coefficients_of_several_parameters_at_uneven_visits_have_their_exact_posterior():
    """Given both covariances and what each sitting says of its mean, all is one normal."""
    rng, size, chains = np.random.default_rng(0), 3, 4000
    person = np.array([0, 0, 0, 1, 2, 2, 3, 3, 3, 4])
    predictors = np.column_stack([np.ones(10), rng.normal(size=(10, 2))])
    roots, linear = rng.normal(0, 6, (10, size, size)), rng.normal(0, 20, (10, size))
    precision, stable = roots @ roots.mT, 0.01 * (np.eye(size) + 0.5)
    flat = SimpleNamespace(informed=np.ones(size, bool), bells=Bells.around(np.ones(3), roots[0]))
    start = Normal(np.full(size, 0.5), stable)
    sampler = gibbs.Gibbs(Sites([flat] * 10, person), predictors, start, chains, rng)
    sampler._stable.weight[:] = np.linalg.inv(stable)
    drawn = sampler._draw_means(
        *(np.moveaxis(each, 0, -1)[..., None, :].repeat(chains, -2) for each in (precision, linear))
    ).reshape(chains, -1)

    design = np.kron(np.hstack([predictors, np.eye(5)[person]]), np.eye(size))
    sds = np.repeat([gibbs.INTERCEPT_SD, gibbs.COEFFICIENT_SD, gibbs.COEFFICIENT_SD], size)
    prior = linalg.block_diag(np.diag(sds**-2), *[np.linalg.inv(stable)] * 5)
    covariance = np.linalg.inv(prior + design.T @ linalg.block_diag(*precision) @ design)
    pull = design.T @ linear.ravel() + prior[:, :size].sum(axis=1) * gibbs.INTERCEPT_MEAN
    root = np.linalg.cholesky(covariance[:9, :9])
    scores = np.linalg.solve(root, (drawn - (covariance @ pull)[:9]).T)
    assert scores.mean(axis=1) == pytest.approx(0, abs=4 / chains**0.5)
    assert np.cov(scores) == pytest.approx(np.eye(9), abs=6 / chains**0.5)
