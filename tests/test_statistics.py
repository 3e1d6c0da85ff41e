"""Values are from Karvelis et al. (2018), Valton et al. (2019) and GNU Octave's statistics."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.io import loadmat

from movingdots.analysis.measures import near_frequent
from movingdots.statistics.association import associate, kendall_bf01
from movingdots.statistics.model_selection import select_models
from movingdots.statistics.ranks import rank_sum, signed_rank
from movingdots.statistics.robust import robust_line
from movingdots.statistics.within_subject import within_subject_error


def numbers(text):
    return np.array(text.split(), float)


@pytest.mark.parametrize(
    ("total", "z", "p"), [(1920, 0.652, 0.514), (1803, -0.406, 0.685), (1901, 0.479, 0.632)]
)
def test_rank_sum_gives_the_supplements_values(total, z, p):
    shift, extra = divmod(total - 44 * 45 // 2, 44)
    first = np.arange(1, 45) + shift + (np.arange(44) >= 44 - extra)
    found = rank_sum(first, np.setdiff1d(np.arange(1, 84), first))
    assert found[:5] == pytest.approx((44, 39, total, z, p), abs=0.0005)


def test_rank_sum_is_exact_with_ties_in_small_samples():
    found = rank_sum(
        numbers("33.3 33.4 32.9 32.6 32.5 33.0 nan"), numbers("34.5 34.8 33.8 33.4 33.7 33.9")
    )
    assert (found.n_1, found.ranksum, found.p) == pytest.approx((6, 21.5, 0.004329004))
    assert found.rank_biserial == pytest.approx(-35 / 36)


def test_rank_sum_gives_valtons_p_for_hallucinations(outside_data):
    people = loadmat(outside_data / "valton2019" / "behavioral_nostim_SCZ_data.mat")["nd"][0]
    counts = [near_frequent(np.degrees(own.ravel()), [-32, 32], 16).sum() for own in people]
    assert rank_sum(counts[:23], counts[23:]).p == pytest.approx(0.016, abs=0.0005)


def test_signed_rank_is_exact_in_small_samples():
    before = numbers("1.83 .50 1.62 2.48 1.68 1.88 1.55 3.06 1.30")
    found = signed_rank(before - numbers(".878 .647 .598 2.05 1.06 1.29 1.06 3.14 1.29"))
    assert (found.w_plus, found.p) == (40, 0.0390625)


def test_signed_rank_keeps_ties_despite_rounding_noise():
    values = numbers("2.1 3.4 1.2 5.6 4.3 2.2 6.7 3.3 4.4 5.5 1.1 2.9 3.8 4.9 5.1 6.2 7.3 2.4")
    found = signed_rank(values - 3)
    assert (found.w_plus, found.z) == pytest.approx((132, 2.025572))
    assert found.p == pytest.approx(2 * stats.norm.sf(2.025572), rel=1e-5)
    # One-tailed, the excess of 46.5 over the expected sum loses 0.5 to continuity.
    assert signed_rank(values - 3, "greater").z == pytest.approx(2.025572 * 46 / 46.5)


def test_degenerate_samples():
    assert signed_rank([0, 0, 0]).p == 1
    assert np.isnan(signed_rank([np.nan]).p)
    assert rank_sum([2] * 15, [2] * 15).p == 1
    assert np.isnan(rank_sum([], [1]).p)
    assert np.isnan(associate(range(9), [4] * 9).robust_p)


@given(st.lists(st.integers(-6, 6), min_size=1, max_size=25))
def test_signed_rank_is_symmetric(values):
    values = np.array(values)
    assert signed_rank(values, "greater").p == pytest.approx(signed_rank(-values, "less").p)
    assert signed_rank(values).z == pytest.approx(-signed_rank(-values).z)


@given(st.integers(0, 10**6), st.integers(2, 15), st.sampled_from(["two-sided", "less", "greater"]))
def test_exact_signed_rank_matches_scipy_without_ties(seed, count, tail):
    values = np.random.default_rng(seed).normal(0.3, 1, count)
    assert signed_rank(values, tail).p == pytest.approx(
        stats.wilcoxon(values, alternative=tail, method="exact").pvalue
    )


def test_robust_line_matches_robustfit():
    line = robust_line(np.arange(1.0, 11), numbers("3.1 5.2 6.9 9.1 11 12.9 15.2 17.1 19 5"))
    assert line.coefficients == pytest.approx([1.13942072, 1.97894586], abs=1e-7)
    assert line.errors == pytest.approx([1.67736, 0.270331], abs=1e-5)


def test_association_drops_incomplete_pairs_and_keeps_units():
    x, y = (
        np.append(np.arange(1.0, 11), [np.nan, 3]),
        numbers("3.1 5.2 6.9 9.1 11 12.9 15.2 17.1 19 5 8 nan"),
    )
    found = associate(x, y)
    assert (found.n, found.robust_intercept, found.robust_slope) == pytest.approx(
        (10, 1.13942072, 1.97894586)
    )
    assert found.robust_r == pytest.approx(1.97894586 * x[:10].std() / y[:10].std())


@pytest.mark.parametrize(
    ("tau", "n", "bf01"), [(0.001, 83, 6.99), (-0.012, 83, 6.90), (0.071, 39, 3.96)]
)
def test_kendall_bayes_factors_are_the_articles(tau, n, bf01):
    assert kendall_bf01(tau, n) == pytest.approx(bf01, abs=0.005)


def test_model_selection_matches_the_closed_form():
    found = select_models(np.array([[50.0, 0]] * 8 + [[0, 50]] * 2))
    assert found.counts == pytest.approx([9, 3])
    assert (
        found.exceedance[0],
        found.omnibus_risk,
        found.protected_exceedance[0],
    ) == pytest.approx((0.967285, 0.325872, 0.815010), abs=1e-6)


def test_model_selection_on_valtons_bics(outside_data):
    found = select_models(
        -loadmat(outside_data / "valton2019" / "modelling_SCZ_data.mat")["BIC"] / 2
    )
    assert found.counts[:2] == pytest.approx([24.0, 18.0], abs=0.05)
    assert found.exceedance[:2] == pytest.approx([0.826, 0.174], abs=0.001)


@given(st.integers(0, 10**6))
def test_within_subject_error_of_two_conditions_is_the_paired_one(seed):
    scores = np.random.default_rng(seed).normal(size=(12, 2))
    expected = stats.sem(scores[:, 0] - scores[:, 1]) / np.sqrt(2)
    assert list(within_subject_error(pd.DataFrame(scores))) == pytest.approx([expected] * 2)
