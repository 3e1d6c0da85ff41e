"""Where an effect is planted, the tables and the report's words follow it."""

import re
from collections import Counter

import pytest

from helpers import ROOT, simulated_study
from movingdots.analysis.between_people import correlations_table, group_comparison_table
from movingdots.analysis.fits import fits_table, participants_table
from movingdots.analysis.measures import by_direction_table, measures_table
from movingdots.config import load_settings
from movingdots.fitting.fit import fit
from movingdots.models.bayes import BAYES
from movingdots.reporting.report import render_report

CLAIMS = {
    ("sigma_sens", -1): "a sharper likelihood",
    ("sigma_sens", 1): "a broader likelihood",
    ("sigma_exp", -1): "a stronger prior",
    ("sigma_exp", 1): "a weaker prior",
}
COHORTS = 3


def findings(folder, seed, effect):
    """What the table says that AQ goes with, and what the report says."""
    study = simulated_study(folder, seed, participants=100, aq_effect=effect)
    settings = load_settings()
    fits = {(name, "BAYES"): fit(BAYES, study.responses(name)) for name in study.plan.included}
    measures = measures_table(
        study, by_direction_table(study, settings["measures"]), settings["measures"]
    )
    people = participants_table(study.participants, measures, fits)
    correlations = correlations_table(people, study.plan)
    tables = {
        "exclusion": study.exclusion,
        "fits": fits_table(fits),
        "participants": people,
        "correlations": correlations,
        "group_comparison": group_comparison_table(people, study.plan),
    }
    page = render_report(study.plan, tables, {}, ROOT / "resources/published.yaml", settings, "")
    significant = correlations.query("trait == 'AQ' and robust_p_bonferroni < 0.05")
    signs = {(t.measure, 1 if t.robust_r > 0 else -1) for t in significant.itertuples()}
    return (
        {claim for sign, claim in CLAIMS.items() if sign in signs},
        set(re.findall(r"Higher AQ goes with ([a-z ]+)", page)),
    )


@pytest.mark.parametrize(
    ("parameter", "correlation", "planted"),
    [
        ("sigma_sens", -0.8, "a sharper likelihood"),
        ("sigma_exp", 0.8, "a weaker prior"),
        ("sigma_sens", 0, None),
    ],
)
def test_the_verdict_follows_the_truth(parameter, correlation, planted, tmp_path):
    claims = Counter()
    for seed in range(COHORTS):
        table, words = findings(
            tmp_path, seed, {"parameter": parameter, "correlation": correlation}
        )
        assert words == table
        claims.update(words)
    if planted:
        assert claims.pop(planted) == COHORTS
    # However large the cohort, each true null is rejected 1.25% of the time.
    assert claims.total() <= 1
