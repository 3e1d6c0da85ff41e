"""Predictive checks, distributions and priors, on people whose true model is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from scipy.io import loadmat

from followers import MEASURES, OBSERVER, ORIENTATIONS, Followers
from movingdots.analysis import predictive_checks as checks
from movingdots.analysis.distributions import distributions_table
from movingdots.analysis.fits import fits_table
from movingdots.analysis.measures import by_direction_table
from movingdots.analysis.predictions import predicted_behaviour, predictions_table
from movingdots.analysis.priors import prior_over_time_table, priors_table
from movingdots.data.sitting import Sitting
from movingdots.fitting.result import Fit
from movingdots.models import MODELS
from movingdots.simulation.design import PAPER

BY_SIZE = {"sigma_sens": {"by": "size"}}


@pytest.fixture(scope="module")
def bayesians():
    cohort = Followers("BAYES", OBSERVER, 40, models=["BAYES", "NO_PRIOR"])
    return cohort, cohort.fits()


def checked(cohort, fits, name):
    tables = checks.predictive_checks(cohort.study, fits, cohort.models[name], MEASURES, seed=1)
    table = tables["predictive_checks"]
    return table.assign(inside=table["observed"].between(table["lower"], table["upper"]))


def test_the_true_model_lies_in_its_band_and_a_wrong_one_does_not(bayesians):
    cohort, fits = bayesians
    table = checked(cohort, fits, "BAYES")
    assert list(table)[:7] == "model measure direction observed predicted lower upper".split()  # noqa: SIM905
    assert len(table) == 18
    # With 95% bands, 4 or more of 18 would lie outside once in a hundred cohorts.
    assert table["inside"].sum() >= 15
    assert checked(cohort, fits, "NO_PRIOR")["inside"].mean() < 0.5

    # The model's own SD would lie outside: ten trials a direction show too small a one.
    exact = predictions_table(cohort.study, fits, [cohort.models["BAYES"]], MEASURES)
    rare = table.query("measure == 'sd' and abs(direction) != 32")
    assert exact.query("abs(direction) != 32")["sd"].mean() > rare["upper"].mean()
    assert rare["predicted"].mean() == pytest.approx(rare["observed"].mean(), abs=0.6)


def test_the_observed_values_are_those_of_the_table_by_direction(bayesians):
    cohort, fits = bayesians
    table = checked(cohort, fits, "BAYES")
    means = by_direction_table(cohort.study, MEASURES).groupby("direction")[["bias", "sd"]].mean()
    assert table["observed"].to_numpy() == pytest.approx(means.to_numpy().T.ravel(), abs=1e-3)


@pytest.mark.parametrize(("people", "repeats"), [(1, 100), (12, 29), (200, 4)])
def test_the_band_covers_95_percent_of_fresh_cohorts(people, repeats):
    rng = np.random.default_rng(people)
    fresh, *drawn = rng.gamma(3, size=(repeats + 1, people, 600))
    lower, upper = np.mean(drawn, axis=(0, 1)) + checks._band(np.array(drawn), rng)
    assert pd.Series(fresh.mean(axis=0)).between(lower, upper).mean() == pytest.approx(
        0.95, abs=0.03
    )


def test_checks_serve_orientations_visits_and_levels():
    truth = {"omega": 0.6, "sigma_sens[big]": 6, "sigma_sens[small]": 10, "alpha": 0.03}
    options = {"visits": ["a", "b"], "design": ORIENTATIONS, "parameters": BY_SIZE}
    cohort = Followers("EFFICIENT", truth, 6, 240, **options)
    table = checked(cohort, cohort.true_fits, "EFFICIENT")
    assert table.groupby("visit").size().to_dict() == {"a": 24, "b": 24}
    assert table["inside"].mean() >= 0.85
    # Estimates are pushed away from the cardinal axes.
    bias = table.query("measure == 'bias'").groupby("direction")["predicted"].mean()
    assert bias[15] > 1 > -1 > bias[75]


def test_bayes_p_gives_the_authors_predictions(outside_data):
    """From their fitted parameters. They give no σ_m, so it is chosen to match their SDs."""
    authors = loadmat(outside_data / "valton2019" / "Bayes_P_SCZ_data.mat")
    directions = np.array(PAPER.directions, float)
    errors = []
    for values, *theirs in zip(*map(authors.get, ["params", "bias_m", "std_m"]), strict=True):
        named = dict(zip(OBSERVER, values, strict=True))

        def error(sigma_m, named=named, theirs=theirs):
            sitting = Sitting.of(directions, directions, sigma_m, PAPER)
            person = Fit("BAYES_P", 9, 4, sigma_m, parameters=named), sitting, np.arange(9)
            ours = predicted_behaviour(MODELS["BAYES_P"], [person], 9, MEASURES)[:2, 0]
            return np.abs(ours - theirs)

        best = optimize.minimize_scalar(
            lambda sigma_m: error(sigma_m)[1].mean(), bounds=(2, 30), options={"xatol": 0.1}
        )
        errors.append(error(best.x))
    assert (np.median(errors, axis=(0, 2)) <= 0.4).all()


def test_distributions_match_a_direct_count_and_a_simulation_by_hand():
    truth = {"sigma_sens[big]": 10, "sigma_sens[small]": 25, "alpha": 0.1}
    cohort = Followers("NO_PRIOR", truth, 3, 600, parameters=BY_SIZE)
    table = distributions_table(cohort.study, cohort.true_fits, cohort.models["NO_PRIOR"])
    totals = table.groupby(["condition", "lowest"])[["observed", "predicted"]].sum() * 5
    assert totals.to_numpy() == pytest.approx(1, abs=1e-4)

    panel = table.query("condition == 'size = small' and lowest == 32")
    trials = cohort.study.trials[cohort.study.columns["size"] == "small"]
    trials = trials.query("condition == 'low' and abs(direction) == 32")
    edges = np.append(panel["angle"], 180) - 2.5

    def density(estimates):
        return np.histogram((estimates + 182.5) % 360 - 182.5, edges, density=True)[0]

    mirrored = trials["estimate"] * np.sign(trials["direction"])
    assert panel["observed"].to_numpy() == pytest.approx(density(mirrored), abs=1e-6)
    rng, motor = np.random.default_rng(0), {k[0]: f.sigma_m for k, f in cohort.true_fits.items()}
    kappa = np.radians(np.repeat(trials["participant"].map(motor), 2000)) ** -2
    noise = rng.vonmises(0, np.radians(25) ** -2, len(kappa)) + rng.vonmises(0, kappa)
    expected = 0.9 * density(32 + np.degrees(noise)) + 0.1 / 360
    assert panel["predicted"].to_numpy() == pytest.approx(expected, abs=2e-4)


def test_priors_are_the_fitted_ones_from_narrow_to_wide(bayesians):
    cohort, fits = bayesians
    table = priors_table(cohort.study, fits, cohort.models["BAYES"])
    people = table.query("curve == 'participant'").groupby("participant", sort=False)
    widths = [fits[name, "BAYES"].parameters["sigma_exp"] for name in people.groups]
    assert len(widths) == 12
    assert widths == sorted(widths)
    name, curve = list(people)[6]
    mode, sigma = (np.radians(fits[name, "BAYES"].parameters[p]) for p in list(OBSERVER)[:2])
    both = stats.vonmises.pdf(np.radians(curve["direction"]), sigma**-2, [[mode], [-mode]])
    assert curve["density"].to_numpy() == pytest.approx(np.radians(both.mean(axis=0)), abs=1e-7)


def test_people_who_respond_perfectly_are_shown_no_prior():
    cohort = Followers("NO_PRIOR", {"sigma_sens": 1, "alpha": 0}, 2, models=["BAYES"])
    trials = cohort.study.all_trials
    cohort.study = replace(cohort.study, all_trials=trials.assign(estimate=trials["direction"]))
    fits = cohort.fits()
    table = priors_table(cohort.study, fits, cohort.models["BAYES"])
    assert set(table["curve"]) == {"participant", "mean"}
    assert table["density"].isna().all()
    assert fits_table(fits)["flags"].str.contains("sigma_exp: not informed by the data").all()


def test_a_learned_prior_starts_flat_and_finds_the_frequent_directions():
    truth = {"memory": 300, "flat_weight": 5, "sigma_exp": 6, "sigma_sens": 10, "alpha": 0.05}
    cohort = Followers("LEARN", truth, 1)
    table = prior_over_time_table(cohort.study, cohort.true_fits, cohort.models["LEARN"])
    grid = table.pivot_table("density", "direction", "trial")
    assert grid.iloc[:, 0].to_numpy() == pytest.approx(1 / 360, abs=1e-5)
    assert abs(grid.iloc[:, -1].idxmax()) == pytest.approx(32, abs=3)


def test_motor_noise_is_one_column_whether_measured_or_fitted():
    fits = {
        ("a", "1", "M"): Fit("M", 9, 1, 7.0, -3, 8, {"w": 2.0}, on_bound=["w"]),
        ("a", "2", "M"): Fit("M", 9, 2, 5.0, -3, 9, {"w": 3.0, "sigma_m": 5.0}, collapsed=["w"]),
        ("b", "1", "M"): Fit("M", 1, 1, 6.0, skipped="too few"),
    }
    table = fits_table(fits, ["participant", "visit"])
    assert list(table)[:9] == "participant visit model n k loglik bic sigma_m w".split()  # noqa: SIM905
    assert list(table["sigma_m"]) == [7, 5, 6]
    assert list(table["flags"]) == ["w: on a bound", "w: collapsed", ""]
    assert list(table["aic"][:2]) == [8, 10]
