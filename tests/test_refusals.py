"""What could be misread is refused, with the place and a remedy."""

import numpy as np
import pandas as pd
import pytest

from helpers import study_of
from movingdots.config import load_settings
from movingdots.data import limits
from movingdots.errors import InputError
from movingdots.pipeline.study import load_study

ANGLES = ["direction", "estimate", "reference"]


def with_cell(column, value, row=40):
    def change(table):
        table = table.astype({column: object})
        table.loc[row - 2, column] = value
        return (
            table.assign(condition=table["condition"].mask(table.index == row - 2, "high"))
            if column == "direction"
            else table
        )

    return change


def in_radians(table):
    return table.assign(**{name: np.radians(table[name]) for name in ANGLES})


TRIALS = {
    "radians as degrees": (in_radians, {}, r"row \d+, column 'direction'.*angle: radians"),
    "degrees as radians": (
        None,
        {"units": {"angle": "radians"}},
        r"row \d+, column 'direction'.*angle: degrees",
    ),
    "ms as seconds": (lambda t: t.assign(rt=t["rt"] * 1000), {}, r"row \d+, column 'rt'.*rt: ms"),
    "seconds as ms": (None, {"units": {"rt": "ms"}}, r"row \d+, column 'rt'.*rt: s"),
    "no reference": (
        lambda t: t.drop(columns="reference"),
        {},
        r"row \d+, column 'direction'.*reference",
    ),
    "duplicate": (with_cell("trial", 3), {}, r"row 40, column 'trial'.*twice"),
    "pasted twice": (
        lambda t: pd.concat([t, t[:567]]).drop(columns="trial"),
        {},
        r"row 340\d.*duplicate",
    ),
    "unknown condition": (
        with_cell("condition", "medium"),
        {},
        r"row 40, column 'condition': 'medium'.*Map it",
    ),
    "text": (
        with_cell("estimate", "left"),
        {},
        r"row 40, column 'estimate': 'left' is not a number",
    ),
    "infinity": (with_cell("estimate", "1e999"), {}, r"row 40, column 'estimate'"),
    "angle code": (with_cell("estimate", -999), {}, r"row 40, column 'estimate': '-999'.*missing"),
    "time code": (with_cell("rt", -999), {}, r"row 40, column 'rt': '-999'.*missing"),
    "answer code": (with_cell("detected", 2), {}, r"row 40, column 'detected'"),
    "no direction": (with_cell("direction", ""), {}, r"row 40, column 'direction': an empty cell"),
    "no id": (with_cell("participant", ""), {}, r"row 40, column 'participant'"),
    "ids by case": (with_cell("participant", "SIM001"), {}, r"row 40.*letter case"),
    "missing column": (lambda t: t.drop(columns="estimate"), {}, r"no column 'estimate'.*columns:"),
    "misnamed column": (None, {"columns": {"rt": "latency"}}, r"no column 'latency'"),
    "nothing kept": (None, {"keep": {"source": "real"}}, r"no trials.*'keep'"),
    "everyone excluded": (None, {"exclusion": {"max_rms_error": 1}}, r"everyone is excluded"),
    "all burn-in": (None, {"design": {"burn_in": 600}}, r"burn_in"),
    "thousands": (
        lambda t: t.assign(rt=(t["rt"] * 1000).map("{:,.0f}".format)),
        {"units": {"rt": "ms"}},
        r"column 'rt'.*thousands",
    ),
    **{
        f"id {text}": (
            with_cell("participant", text),
            {},
            r"row 40, column 'participant'.*cannot name",
        )
        for text in [
            "a/b",
            "..",
            "a..b",
            "it's",
            'a"b',
            "$HOME",
            "<b>",
            "=1+1",
            "{x}",
            "-rf",
            "x" * 81,
        ]
    },
}

PARTICIPANTS = {
    "absent trait": (None, {"traits": ["IQ"]}, r"no column 'IQ'.*'traits'"),
    "ids that differ": (
        with_cell("participant", "sim1", 2),
        {},
        r"row 2, column 'participant': 'sim1'.*'sim001'",
    ),
    "no id matches": (lambda t: t.assign(participant=list("abcdef")), {}, r"no id matches"),
    "listed twice": (with_cell("participant", "sim001", 4), {}, r"row 4.*twice"),
    "text": (with_cell("AQ", "high", 3), {}, r"row 3, column 'AQ': 'high'"),
    "code": (with_cell("AQ", -999, 3), {}, r"row 3, column 'AQ': '-999'.*missing"),
    "small code": (with_cell("AQ", -1, 3), {}, r"row 3, column 'AQ': '-1'.*missing"),
    "formula": (with_cell("background_luminance", "=A1", 3), {}, r"row 3.*formula"),
}


@pytest.mark.parametrize("case", TRIALS)
def test_bad_trials(case, simulated, tmp_path):
    change, config, message = TRIALS[case]
    with pytest.raises(InputError, match=rf"trials\.csv.*{message}"):
        study_of(tmp_path, change(simulated.trials) if change else simulated.trials, **config)


@pytest.mark.parametrize("case", PARTICIPANTS)
def test_bad_participants(case, simulated, tmp_path):
    change, config, message = PARTICIPANTS[case]
    people = change(simulated.participants) if change else simulated.participants
    with pytest.raises(InputError, match=rf"people\.csv.*{message}"):
        study_of(tmp_path, simulated.trials, people, **config)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", "participant,note\na,「試験」".encode("cp932"), "UTF-8"),
        (
            "a.csv",
            b"participant,condition,direction,estimate\na,low,32,30,5\n",
            "row 2: more cells",
        ),
        ("a.csv", b'participant,condition,direction,estimate\n"a,low,32,30\n', "quotation"),
        (
            "a.csv",
            b"participant,condition,direction,estimate,Estimate\na,low,32,30,1\n",
            "two columns",
        ),
        ("a.xlsx", b"not a workbook", "Save it again"),
        ("a.mat", b"not MATLAB's", "-v7"),
    ],
)
def test_unreadable_files(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        load_study(load_settings({"cohort": "lab", "trials": str(tmp_path / name)}))


@pytest.mark.parametrize(
    "limit",
    ["MAX_FILE_BYTES", "MAX_PARTICIPANTS", "MAX_TRIALS", "MAX_TRIALS_EACH"],
)
def test_limits(limit, simulated, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(InputError, match="the limit"):
        study_of(tmp_path, simulated.trials)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"trails": "a.csv"}, "'trails'. Did you mean 'trials'"),
        ({"design": {"burnin": 3}}, "'design.burnin'. Did you mean 'burn_in'"),
        ({"columns": {"subject": "id"}}, "'columns.subject'"),
        ({"exclusion": {"min_detection": 80}}, "not a percentage"),
        ({"cohort": "../elsewhere"}, "'cohort' is wrong"),
        ({"trials": "a.csv"}, "still 'simulated'"),
        ({"cohort": "lab", "participants": "people.csv"}, "would analyse simulated"),
    ],
)
def test_bad_configs(config, message):
    with pytest.raises(InputError, match=message):
        load_settings(config)


def test_unknown_model(simulated, tmp_path):
    with pytest.raises(InputError, match=r"'bayes'.*BAYES_P"):
        study_of(tmp_path, simulated.trials, models=["bayes"])
