"""The comparison of models, and when it names a winner."""

import re
from collections import defaultdict
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from followers import OBSERVER, Followers
from movingdots.analysis.fits import fits_table
from movingdots.analysis.leader_recovery import leader_recovery_table
from movingdots.analysis.model_comparison import differences_table, model_comparison_table
from movingdots.analysis.verdict import margins_table, verdict_table
from movingdots.reporting.templates import TEMPLATES, shared_context

NO_RECOVERY = pd.DataFrame(columns=["reference", "rival", "passed"])


def differences(scores, name, families=None, visits=(None,)):
    """From a list of people's scores for each model, which are the same at each visit."""
    wide = pd.DataFrame(scores).rename_axis(index="participant", columns="model")
    table = pd.concat(wide.stack().reset_index(name="score").assign(visit=v) for v in visits)
    keys = ["participant", "visit"][: 1 + (len(visits) > 1)]
    plan = SimpleNamespace(keys=keys, families=families or {next(iter(scores)): list(scores)})
    return differences_table(table, "score", name, plan)


def judged(delta_bic, delta_heldout=None, recover=lambda margins: NO_RECOVERY):
    comparison = model_comparison_table(delta_bic, delta_heldout)
    margins = margins_table(comparison, delta_bic, delta_heldout)
    recovery = recover(margins)
    return {
        "model_comparison": comparison,
        "model_margins": margins,
        "leader_recovery": recovery,
        "model_verdict": verdict_table(margins, comparison, recovery, defaultdict(int)),
    }


def summary(tables, cohort):
    def rows(name, **wanted):
        return [r for r in tables[name].to_dict("records") if wanted.items() <= r.items()]

    context = shared_context(cohort.plan, cohort.settings, rows=rows)
    page = TEMPLATES.get_template("summary_models.html.j2").render(context)
    return " ".join(re.sub("<[^>]*>", "", page).split())


@pytest.fixture(scope="module")
def bayesians():
    return Followers("BAYES", OBSERVER, 10, models=["BAYES", "NO_PRIOR"])


def test_models_on_different_trials_are_never_ranked_together(bayesians):
    bics = {
        "BAYES": [10, 10, 10],
        "ADD1": [14, 8, np.nan],
        "BAYES_full": [1, 1, 1],
        "BAYES_full_max": [0, 0, 0],
    }
    families = {"BAYES": ["BAYES", "ADD1"], "BAYES_full": ["BAYES_full", "BAYES_full_max"]}
    tables = judged(differences(bics, "delta_bic", families))
    table = tables["model_comparison"]
    assert list(table["reference"]) == ["BAYES", "BAYES", "BAYES_full", "BAYES_full"]
    assert list(table["median_delta_bic"]) == [0, 1, 0, -1]
    assert list(table["best_for"]) == [1, 1, 0, 3]
    assert list(table["n"]) == [3, 2, 3, 3]
    assert list(table.groupby("reference")["protected_exceedance"].sum()) == pytest.approx([1, 1])
    assert "cannot be ranked with those above" in summary(tables, bayesians)


def test_visits_do_not_count_as_people():
    bics = {"A": [0, 0, 0, 0], "B": [5, 9, 7, 3]}
    tables = judged(differences(bics, "delta_bic", visits="abc"))
    [verdict] = tables["model_verdict"].itertuples()
    # Four people who all agree give 2/16; twelve would give 0.0005.
    assert (verdict.n, verdict.ahead, verdict.margin, verdict.p) == (4, 4, 72, 0.125)
    assert verdict.outcome == "too close"
    assert list(tables["model_comparison"]["best_for"]) == [4, 0]


def test_cross_validation_leads_and_a_disagreement_is_explained(bayesians):
    gains = np.arange(1.0, 13)
    bic = differences({"BAYES": 0 * gains, "BAYES_var": 5 + gains}, "delta_bic")
    held_out = differences({"BAYES": 0 * gains, "BAYES_var": gains}, "delta_heldout")
    tables = judged(bic, held_out)
    row = tables["model_comparison"].iloc[1]
    assert (row["heldout_difference"], row["heldout_best_for"]) == (78, 12)
    assert row["heldout_se"] == pytest.approx(np.sqrt(12 * 13))
    words = summary(tables, bayesians)
    assert "BAYES_var describes people best. It is ahead of BAYES for 12 of 12 people" in words
    assert "margin of 78.0 ± 12.5 in held-out log-likelihood" in words
    assert "By BIC, BAYES leads instead" in words


def test_one_person_does_not_make_a_winner():
    gains = np.append(np.full(19, -2.0), 900)
    scores = {"A": 0 * gains, "B": gains}
    bic = differences({name: -2 * own for name, own in scores.items()}, "delta_bic")
    assert list(judged(bic)["model_verdict"][["leader", "outcome"]].iloc[0]) == ["A", "winner"]
    verdict = judged(bic, differences(scores, "delta_heldout"))["model_verdict"].iloc[0]
    assert (verdict["ahead"], verdict["outcome"]) == (1, "too close")


def test_without_two_fits_of_anyone_there_is_no_verdict():
    tables = judged(differences({"A": [1, 2], "B": [np.nan] * 2}, "delta_bic"))
    assert tables["model_verdict"].empty


def through_recovery(cohort):
    fits = cohort.fits()
    return judged(
        differences_table(fits_table(fits), "bic", "delta_bic", cohort.plan),
        recover=lambda margins: leader_recovery_table(
            cohort.study, fits, cohort.models, margins, 1
        ),
    )


def test_the_true_model_wins_where_the_design_can_show_it(bayesians):
    words = summary(through_recovery(bayesians), bayesians)
    assert "BAYES describes people best" in words
    assert "the design can pick it out" in words


def test_a_clear_lead_that_the_design_would_give_anyway_names_no_winner():
    """With precise senses a prior barely shows, so BIC gives Bayesians to the smaller model."""
    truth = OBSERVER | {"sigma_exp": 40, "sigma_sens": 4}
    cohort = Followers("BAYES", truth, 12, 60, models=["BAYES", "NO_PRIOR"])
    tables = through_recovery(cohort)
    assert tables["model_margins"][["leader", "clear"]].to_numpy().tolist() == [["NO_PRIOR", True]]
    assert list(tables["model_verdict"]["outcome"]) == ["not recovered"]
    assert "none can be named the winner" in summary(tables, cohort)
