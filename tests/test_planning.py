import pandas as pd
import pytest
from scipy import stats

from movingdots.config import load_settings
from movingdots.errors import InputError
from movingdots.fitting.result import Fit
from movingdots.models import MODELS
from movingdots.simulation import power
from movingdots.simulation.power import plan_batch, planning_tables

MODEL = MODELS["NO_PRIOR"]
NOISE = 2


@pytest.fixture(autouse=True)
def fits_with_normal_errors(monkeypatch):
    """Their power is known. The workflow's tests run planning with real fits."""

    def measured(model, truth, rng, trials):
        return truth | {"sigma_sens": truth["sigma_sens"] + rng.normal(0, NOISE)}

    monkeypatch.setattr(power, "synthetic_responses", measured)
    monkeypatch.setattr(power, "fit", lambda model, found: Fit("", 0, 0, 0, parameters=found))


def planned(**planning):
    settings = load_settings({"planning": planning})["planning"]
    rows = [row for batch in range(2) for row in plan_batch(MODEL, 200, batch, settings, 0)]
    return planning_tables(pd.DataFrame(rows))


def test_with_no_effect_a_cohort_larger_than_the_pool_finds_none():
    tables = planned(correlation=0, difference=0, participants=[400], people_per_batch=40)
    for name in power.TABLES:
        assert tables[name]["power"].item() < 0.05


def test_power_is_that_of_normal_theory():
    tables = planned(reliability=0.5, participants=[80], people_per_batch=1500)
    variance = 1 + (NOISE / 3) ** 2  # in the population's SDs
    sizes = [0.3 / variance**0.5, 0.5 / (2 * variance**0.5), 0.5 / (2 * variance - 1) ** 0.5]
    for name, size in zip(power.TABLES, sizes, strict=True):
        # These tests are 95% efficient, and NO_PRIOR's two parameters halve the level.
        expected = stats.norm.cdf(size * (0.955 * 80) ** 0.5 - stats.norm.isf(0.0125))
        assert tables[name]["power"].item() == pytest.approx(expected, abs=0.07)


def test_a_parameter_that_the_model_lacks_is_refused():
    with pytest.raises(InputError, match="Choose one of sigma_sens, alpha"):
        planned(parameter="theta_exp")
