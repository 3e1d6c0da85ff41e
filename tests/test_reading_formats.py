"""However a lab saves its files, the trials that come out are the same."""

import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

from helpers import study_of
from movingdots.config import load_settings
from movingdots.data.cohort import read_cohort
from movingdots.data.directions import snapped
from movingdots.data.units import relative_angles

ANGLES = ["direction", "estimate", "reference"]


def read(path, **config):
    return read_cohort(load_settings({"cohort": "lab", "trials": str(path), **config}))


@pytest.fixture(scope="module")
def table(simulated):
    return simulated.trials.query("participant <= 'sim002'").drop(columns="source")


@pytest.fixture(scope="module")
def clean(table, tmp_path_factory):
    return study_of(tmp_path_factory.mktemp("clean"), table).all_trials


def psychopy(table, folder):
    for name, own in table.groupby("participant"):
        header, *rows = own.drop(columns="trial").to_csv(index=False, na_rep="None").splitlines()
        instructions = [name + "," * header.count(","), name + ",None" * header.count(",")]
        text = "".join(f"{line},\r\n" for line in [header, *instructions, *rows])
        (folder / f"{name}_dots_2024-05-01.csv").write_text(text, encoding="utf-8-sig", newline="")
    return folder / "{participant}_dots_*.csv", {}


def jspsych(table, folder):
    main = table.assign(
        rt=table["rt"] * 1000, phase="main", detected=table["detected"].map({1: "true", 0: "false"})
    )
    fixation = pd.DataFrame({"participant": ["sim001"], "phase": "main", "rt": 500, "trial": 0})
    rows = pd.concat([main.head(9).assign(phase="practice"), fixation, main]).rename(
        columns={"participant": "subject"}
    )
    rows.to_csv(folder / "all.csv", index=False, na_rep="null", quoting=csv.QUOTE_ALL)
    return folder / "all.csv", {
        "keep": {"phase": "main"},
        "units": {"rt": "ms"},
        "columns": {"participant": "subject"},
    }


def untidy(table):
    rows = table.assign(
        condition=" " + table["condition"].str.upper(),
        detected=table["detected"].map({1: "Dots ", 0: "no dots"}),
    )
    return rows.rename(columns=lambda name: f" {name.title()} ")


def european_csv(table, folder):
    header, *rows = untidy(table).to_csv(index=False, sep=";", decimal=",").splitlines()
    lines = ["Motion study, spring", "", header, *rows[:50], ";;;;", "", *rows[50:], ""]
    (folder / "all.csv").write_text("\n".join(lines))
    return folder / "all.csv", {}


def workbook(table, folder):
    with pd.ExcelWriter(folder / "all.xlsx") as book:
        pd.DataFrame({"notes": ["none"]}).to_excel(book, sheet_name="Read me")
        untidy(table).to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
        book.sheets["Data"]["A1"] = "Motion study"
    return folder / "all.xlsx", {}


def matlab(table, folder):
    codes = {"none": 0, "staircase_2_1": 1, "staircase_4_1": 2, "high": 3}
    for name, own in table.groupby("participant"):
        vectors = {
            column: own[column].to_numpy(float)
            for column in [*ANGLES, "detected", "rt", "contrast"]
        }
        vectors |= {
            "condition": own["condition"].map(codes).to_numpy(float),
            "reference": float(own["reference"].iloc[0]),
        }
        savemat(
            folder / f"{name}.mat",
            vectors if name == "sim001" else {"data": vectors, "screen": [800, 600]},
        )
    return folder / "{participant}.mat", {
        "conditions": {code: label for label, code in codes.items()}
    }


def matlab_cells(table, folder):
    savemat(
        folder / "all.mat",
        {name: column.to_numpy() for name, column in table.items()},
        oned_as="column",
    )
    return folder / "all.mat", {}


def zero_to_360(table, folder):
    table.assign(**{name: table[name] % 360 for name in ANGLES}).to_csv(
        folder / "all.tsv", sep="\t", index=False
    )
    return folder / "all.tsv", {}


def radians(table, folder):
    table.assign(**{name: np.radians(table[name]) for name in ANGLES}).to_csv(
        folder / "all.csv", index=False
    )
    return folder / "all.csv", {"units": {"angle": "radians"}}


def clicks(table, folder):
    turn = np.radians(table["estimate"])
    table.assign(x=3 * np.cos(turn), y=3 * np.sin(turn)).drop(columns="estimate").to_csv(
        folder / "all.csv", index=False
    )
    return folder / "all.csv", {"columns": {"estimate_x": "x", "estimate_y": "y"}}


def shuffled_and_joined(table, folder):
    rows = table.sample(frac=1, random_state=0).assign(trial=lambda t: 3 * t["trial"] - 3)
    (folder / "all.csv").write_text(rows[:99].to_csv(index=False) + rows[99:].to_csv(index=False))
    return folder / "all.csv", {}


@pytest.mark.parametrize(
    "save",
    [
        psychopy,
        jspsych,
        european_csv,
        workbook,
        matlab,
        matlab_cells,
        zero_to_360,
        radians,
        clicks,
        shuffled_and_joined,
    ],
)
def test_the_same_trials_come_out(save, table, clean, tmp_path):
    path, config = save(table, tmp_path)
    pd.testing.assert_frame_equal(read(path, **config).trials, clean, check_exact=True)


def test_bids(table, clean, tmp_path):
    for name, own in table.groupby("participant"):
        (folder := tmp_path / f"sub-{name}" / "beh").mkdir(parents=True)
        own.drop(columns="participant").to_csv(
            folder / f"sub-{name}_beh.tsv", sep="\t", index=False, na_rep="n/a"
        )
    (tmp_path / "participants.tsv").write_text(
        "participant_id\taq\nsub-sim002\t12\nsub-sim001\tn/a\n"
    )
    for person in ("sub-{participant}", "{participant}"):
        cohort = read(
            tmp_path / person / "beh" / f"{person}_beh.tsv",
            participants=str(tmp_path / "participants.tsv"),
        )
        assert list(cohort.participants.table["AQ"]) == pytest.approx([np.nan, 12], nan_ok=True)
        pd.testing.assert_frame_equal(cohort.trials.iloc[:, 1:], clean.iloc[:, 1:])


def test_ids_stay_as_typed(simulated, tmp_path):
    ids = dict(
        zip(
            simulated.participants["participant"],
            ["007", "7", "NA", "Zoë B.", "p_1.2", "1e3"],
            strict=True,
        )
    )
    study = study_of(tmp_path, simulated.trials.replace(ids), simulated.participants.replace(ids))
    assert study.participants["AQ"].to_dict() == dict(
        zip(ids.values(), simulated.participants["AQ"], strict=True)
    )


def test_simulated_rows_are_known_wherever_they_are_read_from(simulated, table, tmp_path):
    assert study_of(tmp_path, simulated.trials).plan.simulated
    assert not study_of(tmp_path, table).plan.simulated


@given(
    st.floats(-180, 360),
    st.sampled_from([-180, -64, -32, 0, 22.5, 32, 180]),
    st.sampled_from([-1e-6, 0, 1e-6]),
)
def test_directions_survive_the_wrap_and_rounding(reference, direction, error):
    absolute = np.array([(reference + direction + error) % 360])
    assert snapped(relative_angles(absolute, np.array(reference))) == (
        180 if direction == -180 else direction
    )
