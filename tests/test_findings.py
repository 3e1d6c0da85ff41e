"""Where an effect is planted, the tables and the report's words follow it."""

import re

import pandas as pd
import pytest

from helpers import ROOT, simulated_study
from movingdots.analysis.between_people import correlations_table
from movingdots.analysis.fits import fits_table, participants_table
from movingdots.analysis.measures import by_direction_table, measures_table
from movingdots.config import load_settings
from movingdots.fitting.fit import fit
from movingdots.models.bayes import BAYES
from movingdots.reporting.report import render_report

CLAIMS = {
    "sigma_sens": "Higher AQ goes with a sharper likelihood",
    "sigma_exp": "Higher AQ goes with a weaker prior",
}


@pytest.mark.parametrize(
    ("parameter", "correlation"), [("sigma_sens", -0.8), ("sigma_exp", 0.8), ("sigma_sens", 0)]
)
def test_the_verdict_follows_the_truth(parameter, correlation, tmp_path):
    study = simulated_study(
        tmp_path,
        0,
        participants=100,
        aq_effect={"parameter": parameter, "correlation": correlation},
    )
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
    }
    page = render_report(study.plan, tables, {}, ROOT / "resources/published.yaml", settings, "")

    planted = {parameter} if correlation else set()
    aq = pd.DataFrame(correlations.query("trait == 'AQ'")).set_index("measure").loc[list(CLAIMS)]
    assert set(aq.index[aq["robust_p_bonferroni"] < 0.05]) == planted
    assert set(re.findall(r"Higher AQ goes with [a-z ]+", page)) == {
        CLAIMS[name] for name in planted
    }
