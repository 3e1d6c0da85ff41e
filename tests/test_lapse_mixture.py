import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats
from scipy.io import loadmat

from movingdots.analysis.measures import bias_and_sd_by_cell
from movingdots.config import load_settings
from movingdots.fitting.lapse_mixture import fit_lapse_mixture, motor_noise

MEASURES = load_settings()["measures"]


def bias_and_sd(errors, period=360):
    return np.ravel(bias_and_sd_by_cell(errors, np.zeros(len(errors), int), 1, MEASURES, period))


def responses(rng, *shape):
    lapsed = rng.random(shape) < 0.1
    return np.where(lapsed, rng.uniform(-180, 180, shape), rng.normal(4, 12, shape))


def test_ragged_repeats_get_the_fits_that_each_cell_gets_alone():
    rng = np.random.default_rng(0)
    cell = rng.permutation(np.repeat([0, 1, 2, 3, 5], [4, 7, 12, 15, 90]))
    errors = np.where(rng.random((4, len(cell))) < 0.2, np.nan, responses(rng, 4, len(cell)))
    together = np.array(bias_and_sd_by_cell(errors, cell, 6, MEASURES))
    assert np.isnan(together[..., [0, 4]]).all()
    for repeat, number in np.ndindex(4, 6):
        own = errors[repeat, cell == number]
        alone = bias_and_sd(own[~np.isnan(own)])
        assert together[:, repeat, number] == pytest.approx(alone, abs=0.005, nan_ok=True)


def test_orientations_are_fitted_on_the_doubled_angle():
    errors = responses(np.random.default_rng(1), 200) / 2

    def cost(point, mean=None):
        centre = point[0] if mean is None else mean
        bell = stats.vonmises.pdf(np.radians(2 * (errors - centre)), np.radians(2 * point[1]) ** -2)
        return -np.log((1 - point[2]) * bell + point[2] / (2 * np.pi)).sum()

    free, centred = (
        optimize.minimize(cost, [0, 6, 0.1], mean, bounds=[(-9, 9), (1, 20), (0.01, 0.5)]).x
        for mean in (None, 0)
    )
    turned = errors + 180 * (np.arange(200) % 2)
    assert bias_and_sd(turned, period=180) == pytest.approx(free, abs=0.002)
    assert motor_noise(turned, 180) == pytest.approx(centred[1], abs=0.002)


def test_a_density_gives_back_its_own_parameters():
    grid = np.arange(-179.0, 181)
    bell = stats.vonmises.pdf(np.radians(grid - 170), np.radians(14) ** -2)
    found = fit_lapse_mixture(grid, 0.8 * bell + 0.2 / (2 * np.pi))
    assert found == pytest.approx((170, 14, 0.2), abs=0.001)


def test_perfect_responses_have_the_narrowest_sd():
    assert bias_and_sd(np.zeros(9)) == pytest.approx((0, 2, 0))
    assert motor_noise(np.zeros(9)) == pytest.approx(1)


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
