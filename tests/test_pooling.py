"""The pooled model on simulated and real trials."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import movingdots as md
from clinic import AT_SECOND_VISIT, IN_PATIENTS, clinic
from helpers import ORIENTATION_TASK
from movingdots.config import load_settings
from movingdots.data.sitting import Design, Sitting
from movingdots.fitting.fit import fit
from movingdots.likelihood.likelihood import log_likelihood
from movingdots.models import MODELS, constrained
from movingdots.pipeline.study import load_study
from movingdots.pooling import verdicts
from movingdots.pooling.evidence import Evidence
from movingdots.pooling.pool import pooled
from movingdots.pooling.posterior import Posterior
from movingdots.pooling.regression import Regression, sittings_table
from movingdots.simulation.recovery import draw_truth, synthetic_responses

BAYES = MODELS["BAYES"]
CIRCLE = Design((), ())


def pool_of(model, sittings):
    return pooled(model, {key: (each, fit(model, each)) for key, each in sittings.items()}, 0)


def posterior_of(pool, people=None, *asked):
    visits = sorted({key[1] for key in pool.keys if key[1:]})
    people = pd.DataFrame() if people is None else people
    return Posterior(pool, Regression(sittings_table(pool.keys, visits), people, *asked))


def effects_of(posterior):
    return pd.concat(posterior.effects()).set_index(["trait", "level", "parameter"])


def errors_of(errors, **more):
    """A sitting with these errors in degrees, at directions all round the circle."""
    directions = np.linspace(-179, 179, len(errors))
    return replace(
        Sitting.of(directions, (directions + errors + 180) % 360 - 180, None, CIRCLE), **more
    )


@pytest.fixture(scope="module")
def cohort():
    people, sittings = clinic(18, seed=0)
    fits = {key: (sitting, fit(BAYES, sitting)) for key, (sitting, _) in sittings.items()}
    truth = pd.DataFrame({key: values for key, (_, values) in sittings.items()}).T
    pool = pooled(BAYES, fits, seed=0)
    return people, truth, fits, pool, posterior_of(pool)


def test_pooling_beats_plain_fits_and_its_intervals_cover(cohort):
    _, truth, fits, _, posterior = cohort
    found = posterior.individuals().set_index(["participant", "visit", "parameter"])
    assert found["converged"].all()
    assert truth.stack()[found.index].between(found["lower"], found["upper"]).mean() > 0.9
    plain = pd.DataFrame({key: each.parameters for key, (_, each) in fits.items()}).T
    errors = (found["estimate"].unstack().to_numpy() - truth.sort_index(axis=1)) ** 2
    ratios = errors.mean() / ((plain - truth) ** 2).mean()
    assert (ratios[["theta_exp", "sigma_exp", "sigma_sens"]] < 1).all()


def test_planted_effects_on_motor_noise_are_found_and_not_taken_for_sensory_noise(cohort):
    people, _, _, pool, posterior = cohort
    groups = posterior_of(pool, people, "group", ["control", "patient", "sibling"], ["age"])
    effects = pd.concat([effects_of(posterior), effects_of(groups)])
    planted = {("group", "patient"): IN_PATIENTS, ("visit", "2"): AT_SECOND_VISIT}
    clear = effects.index[effects["verdict"] == verdicts.CLEAR]
    assert set(clear) == {(*contrast, "sigma_m") for contrast in planted}
    for contrast, size in planted.items():
        row = effects.loc[(*contrast, "sigma_m")]
        assert row["lower"] < size < row["upper"]


def test_the_evidence_on_motor_noise_is_that_of_both_kinds_of_trial(cohort):
    sitting, plain = cohort[2]["p01", "1"]
    scale = cohort[3].scale
    latent = np.array(
        [scale.latent(scale.vector(plain.parameters | {"sigma_m": s})) for s in (7, 12)]
    )
    expected = []
    for *values, sigma_m in scale.values(latent):
        lapses = stats.beta(0.25, 1).ppf((np.arange(2000) + 0.5) / 2000)[:, None]
        bell = stats.vonmises(np.radians(sigma_m) ** -2).pdf(
            np.radians(sitting.high_contrast_errors)
        )
        high = special.logsumexp(np.log((1 - lapses) * bell + lapses / (2 * np.pi)).sum(axis=1))
        named = dict(zip(scale.names, values, strict=False))
        expected.append(high + log_likelihood(BAYES, named, replace(sitting, sigma_m=sigma_m)))
    found = Evidence(BAYES, sitting, plain, scale, True).log_likelihood(latent)
    assert np.diff(found) == pytest.approx(np.diff(expected), abs=0.05)


def test_people_who_guess_inform_no_effect():
    """Their effect on θ_exp once ran from −178.9° to 178.9°, and was called converged."""
    rng = np.random.default_rng(0)
    truths = [draw_truth(BAYES, rng) | {"alpha": 1} for _ in range(6)]
    pool = pool_of(
        BAYES, {(str(i),): synthetic_responses(BAYES, t, rng) for i, t in enumerate(truths)}
    )
    people = pd.DataFrame({"group": list("ababab")}, list("012345"))
    effects = pd.concat(posterior_of(pool, people, "group", ["a", "b"]).effects())
    of_the_observer = effects[effects["parameter"].isin(["theta_exp", "sigma_exp", "sigma_sens"])]
    assert set(of_the_observer["verdict"]) == {verdicts.UNINFORMED}
    alone = posterior_of(pool).individuals().query("parameter == 'theta_exp'")
    assert not (alone["informed"] & alone["converged"]).any()


def test_a_users_model_with_levels_and_an_angle_that_straddles_the_cut():
    @md.model(turn=md.angle(), sigma=md.width())
    def TURNED(trials, turn, sigma):
        return md.von_mises(trials.estimate - trials.direction - turn, sigma)

    model, rng = constrained(TURNED, {"sigma": {"by": "light"}}), np.random.default_rng(0)
    design, sittings = replace(CIRCLE, levels={"light": ("dim", "bright")}), {}
    turns = np.linspace(170, 190, 10)
    for i, turn in enumerate(turns):
        light = np.resize(np.array(["dim", "bright"] if i else ["dim"], object), 120)
        errors = rng.normal(turn, np.where(light == "dim", 20, 8))
        sittings[str(i),] = errors_of(errors, design=design, columns={"light": light})
    posterior = posterior_of(pool_of(model, sittings))
    found = posterior.individuals().set_index(["parameter", "participant"])
    assert found["converged"].all()
    assert np.allclose(found.loc["turn", "estimate"] % 360, turns, atol=4)
    assert not found.loc[("sigma[bright]", "0"), "informed"]
    [means] = posterior.means()
    assert np.allclose(means["estimate"] % 360, [180, 20, 8], atol=1.5)


def test_motor_noise_that_was_measured_in_some_people_only():
    model, rng, sittings = MODELS["NO_PRIOR"], np.random.default_rng(0), {}
    for i in range(8):
        sitting = synthetic_responses(model, {"sigma_sens": 15, "alpha": 0.05, "sigma_m": 10}, rng)
        sittings[str(i),] = sitting if i % 2 else replace(sitting.first(200), sigma_m=None)
    found = posterior_of(pool_of(model, sittings)).individuals()
    # Alone, those with no high-contrast trials would get 18°, which is both noises together.
    unmeasured = found.query("parameter == 'sigma_sens'").iloc[::2]
    assert unmeasured["estimate"].mean() == pytest.approx(15, abs=1.5)


def test_real_people_whose_fits_lie_on_bounds_pass_the_checks(outside_data):
    config = {"cohort": "real", "trials": str(outside_data / "noel2021/trials.csv")}
    study = load_study(load_settings(config | {"design": ORIENTATION_TASK}))
    sittings = {(name,): study.sittings[name, "1"] for name in study.plan.included[::7]}
    found = posterior_of(pool_of(MODELS["EFFICIENT"], sittings)).individuals()
    assert found["converged"].all()
    authors = pd.read_csv(outside_data / "noel2021/authors_fits.csv").query("visit == 1")
    both = found.query("parameter == 'omega'").merge(authors, on="participant")
    assert both["estimate"].corr(both["omega"]) > 0.5
