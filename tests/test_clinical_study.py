"""A clinical study from its files to its report, and how the report words what was found."""

import html
import re
from types import SimpleNamespace

import pandas as pd
import pytest

from clinic import AT_SECOND_VISIT, IN_PATIENTS, clinic, write_clinic
from helpers import snakemake
from movingdots.pipeline.tables import read_table
from movingdots.pooling import verdicts
from movingdots.reporting.effects import contrasts


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Six patients, one with no age, five controls and a single sibling."""
    folder, (people, sittings) = tmp_path_factory.mktemp("clinic"), clinic(16, seed=2)
    people = people.drop(people.index[people["group"] == "sibling"][1:])
    people.loc["p03", "age"] = None
    sittings = {key: each for key, each in sittings.items() if key[0] in people.index}
    snakemake(folder, write_clinic(folder, people, sittings) | {"traits": []}, cores=1)
    return folder / "results" / "clinic"


def test_the_table_of_effects_has_each_level_the_change_and_their_interaction(results):
    effects = read_table(results / "tables/trait_effects.csv").query("parameter == 'sigma_m'")
    effects = effects.set_index(["trait", "level"])
    true = {
        ("visit", "2"): AT_SECOND_VISIT,
        ("group", "patient"): IN_PATIENTS,
        ("group:visit", "patient:2"): 0,
    }
    for contrast, value in true.items():
        assert effects["lower"][contrast] < value < effects["upper"][contrast]
    assert list(effects.drop(list(true))["verdict"]) == [verdicts.NOT_ESTIMATED] * 2
    patients = effects.loc["group", "patient"]
    assert list(patients[["n", "left_out", "adjusted_for"]]) == [10, 1, "age"]


def test_the_summary_leads_with_a_pooled_effect_and_says_what_was_not_estimated(results):
    page = (results / "report.html").read_text(encoding="utf-8")
    claims = re.findall(r"<li>(.*?)</li>", page.partition('class="claims"')[2], re.DOTALL)
    claims = [" ".join(html.unescape(re.sub("<[^>]*>", "", each)).split()) for each in claims]
    assert "95% interval" in claims[0]
    in_patients = r"compared with control, motor noise \(σm\) is [\d.]+° higher.*age.*rank sum"
    assert any(re.search(in_patients, claim) for claim in claims)
    assert any("not estimated: it would rest on only one person" in claim for claim in claims)


def test_reliability_and_recovery_describe_this_cohort(results):
    reliability = read_table(results / "tables/reliability.csv").set_index(["parameter", "method"])
    assert set(reliability["n"]) == {11}
    assert (reliability.loc["sigma_m", "icc"] > 0.7).all()
    actual = read_table(results / "tables/cohort_recovery_fits.csv").query("parameter == 'sigma_m'")
    # The paper's population has an SD of 2°. Patients make this cohort's about twice that.
    assert actual["actual"].std() > 2.8


@pytest.mark.parametrize(
    ("pair", "z", "p", "verdict", "agrees", "overruled"),
    [
        (["b", "a"], -3, 0.01, verdicts.CLEAR, True, False),
        (["a", "b"], -3, 0.01, verdicts.CLEAR, False, False),
        (["b", "a"], -1, 0.3, verdicts.CLEAR, False, False),
        (["b", "a"], -3, 0.01, verdicts.UNCLEAR, True, True),
        (["b", "a"], -3, 0.01, verdicts.FAILED, True, False),
    ],
)
def test_the_plain_test_beside_an_effect(pair, z, p, verdict, agrees, overruled):
    """Level a is above the baseline b, and z has the sign of the pair's first level."""
    plan = SimpleNamespace(
        levels={"g": ["b", "a", "c"]}, visits=[], pooled_model="M", reference_model="M"
    )
    effect = {"focus": "g", "group": "a", "parameter": "x", "slope": 1, "verdict": verdict}
    tests = [["g", "x", *pair, z, p], ["g", "x", "a", "c", 9, 0.0], ["g", "y", *pair, 9, 0.0]]
    columns = ["grouping", "measure", "group_1", "group_2", "z", "p_bonferroni"]
    tables = {
        "trait_effects": pd.DataFrame([effect]),
        "group_comparison": pd.DataFrame(tests, columns=columns),
    }
    [[*_, [told]]] = contrasts(tables, plan)
    assert (told["plain"].p, told["agrees"], told["overruled"]) == (p, agrees, overruled)
