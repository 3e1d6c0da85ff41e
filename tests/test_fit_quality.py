"""The measure of fit finds people whom the model does not describe, and no others."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import vonmises

import movingdots as md
from movingdots.analysis.fit_quality import assess
from movingdots.analysis.responses import compare
from movingdots.circular import wrap
from movingdots.data.sitting import Design, Sitting
from movingdots.fitting.result import Fit
from movingdots.models import MODELS
from movingdots.statistics.kuiper import kuiper, tail

TRUTH = {"theta_exp": 35, "sigma_exp": 15, "sigma_sens": 10, "alpha": 0.05}


def quality(sitting, model="BAYES"):
    return assess(sitting, {model: md.fit(model, sitting)}, MODELS, model)[0]


@pytest.mark.parametrize(("critical", "p"), [(1.620, 0.10), (1.747, 0.05), (2.001, 0.01)])
def test_kuipers_p_matches_stephens_table(critical, p):
    assert tail(critical / 1e4, 10**8) == pytest.approx(p, rel=0.01)


def test_kuipers_v_is_the_largest_gap_over_all_arcs():
    values = np.sort(np.random.default_rng(1).beta(2, 3, 40))
    arcs = [
        ((j - i) % 40 + 1) / 40 - (values[j] - values[i]) % 1 for i in range(40) for j in range(40)
    ]
    assert kuiper(values).v == pytest.approx(max(arcs))
    assert kuiper((values + 0.37) % 1).v == pytest.approx(max(arcs))


def test_at_the_true_setting_p_is_uniform():
    truth = [(MODELS["BAYES"], Fit("BAYES", 200, 4, 8, parameters=TRUTH))]
    p = np.array(
        [
            compare(md.simulate("BAYES", TRUTH, 8, seed), truth).misfit["BAYES"].p
            for seed in range(150)
        ]
    )
    assert np.mean(p < 0.05) < 0.11
    assert 0.38 < np.mean(p < 0.5) < 0.62


def test_someone_who_reports_the_opposite_direction_is_flagged():
    sitting = md.simulate("BAYES", TRUTH, 8, seed=1)
    flipped = wrap(sitting.estimate + 180 * (np.arange(200) % 3 == 0), 360)
    assert not quality(sitting)["fitted_badly"]
    assert quality(replace(sitting, estimate=flipped))["fitted_badly"]


def test_answers_in_whole_degrees_are_no_misfit():
    sitting = md.simulate("NO_PRIOR", {"sigma_sens": 2, "alpha": 0.01}, 2, seed=1, trials=2000)
    assert not quality(replace(sitting, estimate=sitting.estimate.round()), "NO_PRIOR")[
        "fitted_badly"
    ]


@pytest.mark.parametrize("period", [180, 360])
@pytest.mark.parametrize("continuous", [False, True])
def test_panels_hold_every_trial_under_the_models_density(period, continuous):
    rng = np.random.default_rng(2)
    shown = rng.uniform(-period / 2, period / 2, 90) if continuous else np.tile([-40.0, 0, 85], 30)
    design = Design(() if continuous else (-40, 0, 85), (), period)
    sitting = Sitting.of(shown, wrap(shown + rng.normal(0, 8, 90), period), None, design)
    fit = Fit("NO_PRIOR", 90, 2, np.nan, parameters={"sigma_sens": 8, "alpha": 0})
    panels = compare(sitting, [(MODELS["NO_PRIOR"], fit)]).panels
    assert sum(panel.observed.n for panel in panels) == 90
    for panel in panels:
        centre, scale = 0 if continuous else panel.directions[0], 2 * np.pi / period
        angles = (np.linspace(-period / 2, period / 2, 181) - centre) * scale
        expected = vonmises.pdf(angles, (8 * scale) ** -2) * scale
        assert panel.predicted["NO_PRIOR"] == pytest.approx(expected, abs=1e-4)
        assert panel.observed.density.mean() * period == pytest.approx(1)
    assert len(md.plot(sitting, fit).axes) == (8 if continuous else 3)
