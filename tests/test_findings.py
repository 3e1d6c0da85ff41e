"""Where an effect is planted, the tables and the report's words follow it."""

import re
from collections import Counter
from html import unescape
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers import ROOT, simulated_study, study_of
from movingdots.analysis.between_people import (
    change_table,
    correlations_table,
    group_comparison_table,
)
from movingdots.analysis.directions import direction_summary_table
from movingdots.analysis.measures import by_direction_table, measures_table
from movingdots.analysis.people import (
    descriptives_table,
    outcomes_table,
    participants_table,
    trait_scores_table,
)
from movingdots.config import load_settings
from movingdots.errors import InputError
from movingdots.figures.canvas import Sources, draw
from movingdots.fitting.fit import fit
from movingdots.fitting.result import Fit
from movingdots.models import available_models
from movingdots.pipeline.tables import read_table, write_table
from movingdots.reporting.report import render_report

CLAIMS = {
    ("sigma_sens", -1): "a sharper likelihood",
    ("sigma_sens", 1): "a broader likelihood",
    ("sigma_exp", -1): "a stronger prior",
    ("sigma_exp", 1): "a weaker prior",
}
COHORTS = 3
TYPICAL = {"theta_exp": 40, "sigma_exp": 15, "sigma_sens": 10, "alpha": 0.06}


class Findings:
    """The plain tests of a study, through their CSV files, and the report on them."""

    def __init__(self, study, fits, **config):
        self.study, self.settings, plan = study, load_settings(config), study.plan
        cells = by_direction_table(study, self.settings["measures"])
        measures = measures_table(study, cells, self.settings["measures"])
        model = available_models(self.settings)[plan.reference_model]
        outcomes = outcomes_table(study, measures, fits, model)
        makers = {
            "exclusion": lambda: study.exclusion,
            "outcomes": lambda: outcomes,
            "descriptives": lambda: descriptives_table(plan, outcomes),
            "direction_summary": lambda: direction_summary_table(study, cells),
            "trait_scores": lambda: trait_scores_table(study),
            "correlations": lambda: correlations_table(study, outcomes),
            "group_comparison": lambda: group_comparison_table(study, outcomes),
            "change": lambda: change_table(plan, outcomes),
        }
        self.participants, self.tables = participants_table(study, measures, outcomes), {}
        for name in makers.keys() & plan.tables:
            write_table(makers[name](), file := StringIO(), plan.simulated)
            self.tables[name] = read_table(StringIO(file.getvalue()))

    def row(self, table, **wanted):
        [row] = Sources(self.tables, {}, None).rows(table, **wanted).itertuples()
        return row

    def figure(self, drawing):
        return draw(drawing, Sources(self.tables, self.settings, self.study.plan))

    def summary(self):
        """As plain text, once each number that it links is found where the link leads."""
        published = ROOT / "resources" / "published.yaml"
        page = render_report(self.study.plan, self.tables, {}, published, self.settings, "")
        claims = re.search(r'<ul class="claims">(.*?)</ul>', page, re.DOTALL)[1]
        for target, text in re.findall(r'<a href="#([^"]+)">(.*?)</a>', claims):
            row = re.search(f' id="{re.escape(target)}".*?</tr>', page, re.DOTALL)[0]
            assert all(number in row for number in re.findall(r"\d+\.\d+", text))
        unlinked = re.sub(r"<a .*?</a>", "", claims)
        assert not re.search(r"corrected p\b", unlinked)
        return " ".join(unescape(re.sub("<[^>]*>", "", claims)).split())


def findings(folder, people, fitted, visits=(), missed=(), **config):
    """For people who all behave alike. `fitted(person, visit)` gives what sets a fit apart."""
    people = pd.DataFrame(people).rename_axis("participant").rename(index="p{}".format)
    rng, errors = np.random.default_rng(0), np.tile(range(-2, 3), (3, 1))
    run = pd.DataFrame({"direction": np.repeat([-32, 0, 32], 5)})
    trials = pd.concat(
        run.assign(
            participant=name,
            estimate=run["direction"] + rng.permuted(errors, axis=1).ravel(),
            **{"visit": visit} if visits else {},
        )
        for name in people.index
        for visit in visits or [None]
        if (name, visit) not in missed
    )
    config |= {"design": {"burn_in": 0}, "models": ["BAYES"]}
    study, fits = study_of(folder, trials, people.reset_index(), **config), {}
    for name, *visit in study.plan.sittings:
        own = fitted(int(name[1:]), *visit)
        flags = {kind: own.pop(kind, []) for kind in ("on_bound", "collapsed", "uninformed")}
        fits[name, *visit, "BAYES"] = Fit("BAYES", 15, 4, 5.0, parameters=TYPICAL | own, **flags)
    return Findings(study, fits, **config)


@pytest.mark.parametrize(
    ("parameter", "correlation", "planted"),
    [
        ("sigma_sens", -0.8, "a sharper likelihood"),
        ("sigma_exp", 0.8, "a weaker prior"),
        ("sigma_sens", 0, None),
    ],
)
def test_the_verdict_follows_the_truth(parameter, correlation, planted, tmp_path):
    claims, model = Counter(), available_models(load_settings())["BAYES"]
    effect = {"parameter": parameter, "correlation": correlation}
    for seed in range(COHORTS):
        study = simulated_study(tmp_path, seed, participants=100, aq_effect=effect)
        fits = {(*key, "BAYES"): fit(model, sitting) for key, sitting in study.sittings.items()}
        found = Findings(study, fits)
        words = set(re.findall(r"Higher AQ goes with (a \w+ \w+)", found.summary()))
        table = found.tables["correlations"].query(
            "trait == 'AQ' and resistant_p_bonferroni < 0.05"
        )
        signs = {(t.measure, np.sign(t.robust_r)) for t in table.itertuples()}
        assert words == {claim for sign, claim in CLAIMS.items() if sign in signs}
        claims.update(words)
    if planted:
        assert claims.pop(planted) == COHORTS
    # However large the cohort, each true null is rejected 1.25% of the time.
    assert claims.total() <= 1


def scatter(person):
    """Even between −1 and 1, and all but unrelated to the person's number."""
    return 2 * (person * 0.618034 % 1) - 1


def test_one_wild_fit_leaves_the_summary_standing_and_is_named(tmp_path):
    def fitted(person):
        return {"sigma_exp": 165 if person == 2 else 10 + 0.3 * person + 5 * scatter(person)}

    found = findings(tmp_path, {"AQ": range(30)}, fitted)
    tame = [person for person in range(30) if person != 2]
    r = stats.pearsonr(tame, [fitted(person)["sigma_exp"] for person in tame]).statistic
    assert found.row("correlations", measure="sigma_exp").robust_r == pytest.approx(r, abs=0.03)
    summary = found.summary()
    assert "Higher AQ goes with a weaker prior" in summary
    assert re.search("The tests disagree on σexp: .* if wild values are kept", summary)


@pytest.mark.parametrize(
    ("kind", "words"),
    [("on_bound", "on a bound"), ("collapsed", "collapsed"), ("uninformed", "not informed by")],
)
def test_a_verdict_that_rests_on_flagged_fits_says_so(tmp_path, kind, words):
    def fitted(person):
        real = {"sigma_sens": 5 + person / 3 + scatter(person)}
        if person >= 20:
            return real | {"sigma_exp": 1, kind: ["sigma_exp", "sigma_sens"]}
        return real | {"sigma_exp": 15 + 4 * scatter(person)}

    people = {"AQ": range(30), "arm": ["a"] * 15 + ["b"] * 15}
    found = findings(tmp_path, people, fitted, groups=["arm"])
    summary = found.summary()
    assert "Higher AQ goes with a stronger prior" in summary
    assert "a difference by arm in σexp" in summary
    assert summary.count(f"The verdict on σexp rests on fits that are {words}") == 2
    assert "without those 10 of 30" in summary
    assert "Higher AQ goes with a broader likelihood" in summary
    assert "verdict on σsens" not in summary  # it holds without them


def test_a_parameter_that_few_fits_measure_is_named(tmp_path):
    found = findings(tmp_path, {"AQ": range(9)}, lambda p: {"on_bound": ["alpha"] * (p < 7)})
    assert "α (7 of 9 on a bound)" in found.summary()


def test_three_groups_get_kruskal_wallis_and_then_pairs(tmp_path):
    arms = ["sibling"] * 10 + ["patient"] * 11 + ["control"] * 12 + [""]
    values = np.array([10 + 6 * (arm == "patient") + scatter(p) for p, arm in enumerate(arms)])
    found = findings(tmp_path, {"arm": arms}, lambda p: {"sigma_sens": values[p]}, groups=["arm"])
    sibling, patient, control = np.split(values[:-1], [10, 21])
    row = found.row("group_comparison", measure="sigma_sens", group_1="control", group_2="patient")
    assert (row.n, row.n_1, row.n_2) == (33, 12, 11)
    assert (row.kruskal_h, row.overall_p) == pytest.approx(stats.kruskal(sibling, patient, control))
    p = stats.mannwhitneyu(control, patient, method="asymptotic").pvalue
    assert (row.p, row.p_bonferroni) == pytest.approx((p, p * 5 * 3))  # parameters and pairs
    assert re.search(
        r"by arm in σsens \([^)]*\): patient is above control; patient is above sibling\.",
        found.summary(),
    )


def test_a_difference_that_only_the_correction_hides_is_named(tmp_path):
    people = {"arm": ["a"] * 4 + ["b"] * 4}
    found = findings(tmp_path, people, lambda person: {"sigma_sens": 5 + person}, groups=["arm"])
    # Two of the 70 ways to split eight people are this extreme, and there are five parameters.
    assert "The nearest is σsens (p = 0.029 before correction, and 0.143 after)" in found.summary()


def test_a_group_of_one_and_a_group_without_values(tmp_path):
    def fitted(person):
        return {"sigma_sens": 20 - person, "alpha": person / 100 if person else np.nan}

    found = findings(tmp_path, {"arm": ["10"] + ["9"] * 5}, fitted, groups=["arm"])
    row = found.row("group_comparison", measure="sigma_sens")
    assert (row.group_1, row.n_1, row.n_2, row.p) == ("9", 5, 1, pytest.approx(2 / 6))
    assert np.isnan(found.row("group_comparison", measure="alpha").p)
    assert "no outcome differs significantly by arm" in found.summary()


def test_no_test_counts_a_person_twice(tmp_path):
    def width(person, visit):
        return 10 + 3 * scatter(person) + (visit == "post") * (1 + person / 10)

    people = {"AQ": range(12), "arm": ["a", "b"] * 6}
    found = findings(
        tmp_path,
        people,
        lambda *sitting: {"sigma_sens": width(*sitting)},
        visits=["pre", "post"],
        missed=[("p0", "post"), ("p1", "pre")],
        groups=["arm"],
        baselines={"visit": "pre"},
    )
    for table in ("correlations", "group_comparison"):
        assert set(found.tables[table]["n"]) == {11}
    row = found.row("correlations", measure="sigma_sens", visit="post")
    rho = stats.spearmanr(range(1, 12), [width(person, "post") for person in range(1, 12)])
    assert (row.spearman_rho, row.tests) == (pytest.approx(rho.statistic), 5 * 2)
    row = found.row("change", measure="sigma_sens")
    assert (row.n, row.median_change, row.p) == pytest.approx((10, 1.65, 2 / 2**10))
    assert "Against visit pre, σsens is higher at visit post" in found.summary()


def test_a_parameter_is_tested_at_each_of_its_levels_unless_it_is_fixed(tmp_path, simulated):
    trials = simulated.trials.assign(half=np.where(simulated.trials["trial"] % 2, "0.50", "x"))
    config = {
        "models": ["NO_PRIOR"],
        "parameters": {"sigma_sens": {"by": "half"}, "alpha": {"fixed": 0.05}},
    }
    study = study_of(tmp_path, trials, simulated.participants, **config)
    model = available_models(load_settings(config))["NO_PRIOR"]
    fits = {(*key, "NO_PRIOR"): fit(model, sitting) for key, sitting in study.sittings.items()}
    found = Findings(study, fits, **config)
    tests = found.tables["correlations"].query("trait == 'AQ'").set_index("measure")
    assert list(tests.index[tests["tests"] == 2]) == ["sigma_sens[0.50]", "sigma_sens[x]"]
    widths = [own.parameters["sigma_sens[x]"] for own in fits.values()]
    rho = stats.spearmanr(study.participants["AQ"], widths).statistic
    assert tests.loc["sigma_sens[x]", "spearman_rho"] == pytest.approx(rho)
    assert len(found.figure("traits.main_and_parameters").axes) == 2


def test_figures_of_parameters_are_left_out_when_all_are_fixed(tmp_path, simulated):
    fixed = {"sigma_sens": {"fixed": 9}, "alpha": {"fixed": 0.05}}
    tables = simulated.trials, simulated.participants
    plan = study_of(tmp_path, *tables, models=["NO_PRIOR"], parameters=fixed).plan
    assert "article_04" in plan.figures
    assert "every parameter of NO_PRIOR is fixed" in plan.why_left_out("article_07")


def test_a_parameter_cannot_pass_for_a_measure(tmp_path, simulated):
    (file := tmp_path / "own.py").write_text(
        "import movingdots as md\n"
        "@md.model(mean_sd=md.width())\n"
        "def OWN(trials, mean_sd):\n"
        "    return md.von_mises(trials.estimate - trials.direction, mean_sd)\n"
    )
    with pytest.raises(InputError, match="'mean_sd' is also the name of a behavioural measure"):
        study_of(tmp_path, simulated.trials, models=["OWN"], model_files=[str(file)])


@pytest.mark.parametrize(
    ("trait", "grouping"),
    [("level", "measure"), ("alpha", "level"), ("source", "value"), ("all", "flags")],
)
def test_users_columns_may_have_our_names(tmp_path, trait, grouping):
    scores = [3.5 * person for person in range(8)]
    found = findings(
        tmp_path,
        {trait: scores, grouping: ["all", "1"] * 4},
        lambda person: {"alpha": (8 - person) / 100},
        traits=[trait],
        groups=[grouping],
    )
    assert found.row("correlations", measure="alpha").spearman_rho == pytest.approx(-1)
    assert found.row("group_comparison", measure="alpha").median_1 == pytest.approx(0.04)
    panel = found.figure("traits.main_and_parameters").axes[3]
    drawn = sorted(map(tuple, np.concatenate([dots.get_offsets() for dots in panel.collections])))
    assert drawn == [(score, (8 - person) / 100) for person, score in enumerate(scores)]
    assert len(found.figure("behaviour.by_trait").axes[0].containers) == 3
    assert list(found.participants.iloc[:, 1]) == scores
    assert list(found.participants["alpha"]) == [(8 - person) / 100 for person in range(8)]
    assert found.participants.columns.is_unique


def test_the_participants_table_keeps_every_column_and_runs_none_of_them(tmp_path):
    notes = ["=1+1", "007", "-3", "", "NA", "two, words"]
    people = {"note": notes, "AQ": range(6), "mean_sd": "theirs", "source": "clinic"}
    found = findings(tmp_path, people, lambda person: {"on_bound": ["alpha"] * (person == 1)})
    table = found.participants.astype(object).fillna("")
    assert list(table)[:5] == ["participant", "AQ", "note", "mean_sd (given)", "source"]
    assert list(table["note"]) == ["'=1+1", *notes[1:]]
    assert list(table["flags"][:3]) == ["", "alpha: on a bound", ""]
