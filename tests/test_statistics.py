"""Values are from Karvelis et al. (2018), Valton et al. (2019) and GNU Octave's statistics."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.io import loadmat

from movingdots.analysis.measures import near_frequent
from movingdots.statistics.association import associate, kendall_bf01
from movingdots.statistics.corrections import bonferroni, holm
from movingdots.statistics.model_selection import select_models
from movingdots.statistics.ranks import kruskal_wallis, rank_sum, signed_rank
from movingdots.statistics.reliability import icc_3_1
from movingdots.statistics.robust import robust_line, robust_sd
from movingdots.statistics.spearman import spearman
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
    assert found.robust_p == pytest.approx(2 * stats.t.sf(1.97894586 / 0.270331, 8), rel=1e-4)
    assert found.robust_r == 1  # nine of the ten lie on a line


def correlated(seed, n, r):
    """A trait, and widths of about 15° whose sample correlation with it is exactly r."""
    x, noise = np.random.default_rng(seed).normal(size=(2, n))
    noise -= np.polyval(np.polyfit(x, noise, 1), x)
    return x, 15 + 4 * (r * stats.zscore(x) + np.sqrt(1 - r**2) * stats.zscore(noise))


def test_one_wild_fit_overturns_neither_the_robust_r_nor_its_verdict():
    clean, wild = [], []
    for seed in range(30):
        x, y = correlated(seed, 30, 0.58)
        clean.append(associate(x, y))
        wild.append(associate(np.append(x, np.median(x)), np.append(y, 165)))
    clean, wild = pd.DataFrame(clean), pd.DataFrame(wild)
    assert clean["robust_r"].mean() == pytest.approx(0.58, abs=0.02)
    assert list(wild["robust_r"]) == pytest.approx(list(clean["robust_r"]), abs=0.05)
    assert clean["resistant_p"].median() == pytest.approx(clean["robust_p"].median())
    assert (wild["resistant_p"] < 0.05).all()
    assert (wild["robust_p"] > 0.05).all()  # which is why verdicts do not rest on robustfit's p


@pytest.mark.parametrize("wild", [(-3, 165), (3, -135), (-40, 15)])
def test_a_wild_person_counts_for_nothing_wherever_they_lie(wild):
    x, y = correlated(0, 20, 0.58)
    clean, found = associate(x, y), associate(np.append(x, wild[0]), np.append(y, wild[1]))
    assert (found.n, found.wild, clean.wild) == (21, 1, 0)
    assert (found.robust_r, found.resistant_p) == pytest.approx((clean.robust_r, clean.robust_p))


def test_a_fifth_of_the_cohort_is_not_set_aside_as_wild():
    x, y = correlated(0, 40, 0)
    found = associate(x, np.where(x > np.quantile(x, 0.8), 180, y))
    assert found.wild == 2
    assert found.robust_r > 0.3
    assert found.resistant_p < 0.01


@pytest.mark.parametrize("tied", [0, 11, 16, 18])
def test_the_robust_sd_ignores_a_wild_value_even_when_most_tie(tied):
    values = np.append(np.zeros(tied), np.linspace(0.05, 0.1, 20 - tied))
    assert robust_sd(np.append(values, 50)) == pytest.approx(values.std())


def test_spearman_is_exact_for_five_people():
    assert associate(range(5), [0, 1, 2, 4, 3]).spearman_p == pytest.approx(10 / 120)
    assert associate(range(5), range(5)).spearman_p == pytest.approx(2 / 120)


@given(st.integers(0, 10**6), st.integers(5, 7))
def test_exact_spearman_matches_a_permutation_test_with_ties(seed, n):
    rng = np.random.default_rng(seed)
    x, y = (stats.rankdata(rng.permutation([0, 1, *rng.integers(5, size=n - 2)])) for _ in "xy")
    expected = stats.permutation_test(
        (y,), lambda y, axis: y @ x, permutation_type="pairings", n_resamples=np.inf
    )
    assert spearman(x, y)[1] == pytest.approx(expected.pvalue)


def test_spearman_follows_the_exact_distribution_beyond_nine():
    """Of the 10! orders, counted for this test, so many have a sum of squares this small."""
    for order, count in [
        ("1 0 3 2 7 4 9 5 6 8", 13090),
        ("4 0 1 6 2 8 3 5 9 7", 88867),
        ("3 1 7 0 5 2 9 4 6 8", 206577),
        ("5 1 7 0 9 2 3 4 6 8", 738301),
    ]:
        found = spearman(np.arange(10), numbers(order))[1]
        assert found == pytest.approx(2 * count / math.factorial(10), abs=0.0015)  # a series


def test_a_perfect_order_has_the_chance_of_that_order():
    assert spearman(np.arange(12), -np.arange(12))[1] == pytest.approx(2 / math.factorial(12))
    halves = np.repeat([0, 1], 5)
    assert spearman(halves, halves)[1] == pytest.approx(2 / math.comb(10, 5))


def test_a_group_of_one_has_an_exact_rank_sum():
    assert rank_sum([9], [1, 2, 3, 4]).p == pytest.approx(2 / 5)
    assert rank_sum([1, 2, 3, 4], [2.5]).p == rank_sum([1], [2]).p == 1


@given(st.integers(0, 10**6), st.integers(1, 9), st.integers(1, 10))
def test_exact_rank_sum_matches_scipy_without_ties(seed, first, second):
    x, y = np.split(np.random.default_rng(seed).normal(size=first + second), [first])
    assert rank_sum(x + 1, y).p == pytest.approx(
        stats.mannwhitneyu(x + 1, y, method="exact").pvalue
    )


def test_kruskal_wallis_gives_hollander_and_wolfes_example():
    rates = ["2.9 3.0 2.5 2.6 3.2", "3.8 2.7 4.0 2.4 nan", "2.8 3.4 3.7 2.2 2.0", "nan"]
    assert kruskal_wallis(map(numbers, rates)) == pytest.approx((3, 0.77143, 0.68), abs=1e-4)
    assert kruskal_wallis([[1, 1], [1], [1]]).p == 1
    assert np.isnan(kruskal_wallis([[1, 2], []]).p)


def test_icc_gives_shrout_and_fleisss_example():
    """Their Table 2 gives 0.71; the interval is that of R's psych::ICC."""
    ratings = numbers("9 2 5 8  6 1 3 2  8 4 6 8  7 1 2 6  10 5 6 9  6 2 4 7  1 nan 9 9")
    ratings = ratings.reshape(-1, 4)
    assert icc_3_1(ratings) == pytest.approx((6, 0.715, 0.342, 0.946), abs=0.0005)
    assert icc_3_1(ratings[:, :1] + [0, 3, np.nan]) == pytest.approx((7, 1, 1, 1))
    for unusable in (ratings[:4], ratings[:, :1], np.ones((8, 2)), np.full((8, 2), np.nan)):
        assert np.isnan(icc_3_1(unusable).icc)


def test_corrections_skip_missing_values():
    p = [0.04, np.nan, 0.01, 0.03, 0.6]
    assert holm(p) == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.6], nan_ok=True)
    assert bonferroni(p, 4) == pytest.approx([0.16, np.nan, 0.04, 0.12, 1], nan_ok=True)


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
