"""Files that need a setting: each is refused with that setting, and then read rightly with it."""

import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from matio import save_to_mat
from openpyxl import load_workbook
from scipy.io import savemat

from helpers import ROOT, lab_trials, read_file, read_frame, same_trials
from movingdots.config import load_settings
from movingdots.errors import InputError
from movingdots.pipeline.study import load_study

TABLE = lab_trials()
STRINGS = np.dtypes.StringDType()


def refusal(read, *arguments, **config):
    with pytest.raises(InputError) as error:
        read(*arguments, **config)
    return str(error.value)


def suggested(message, key):
    """The setting that a message proposes, as a user would paste it into the config."""
    return yaml.safe_load(re.search(rf"{key}: (\{{.*?\}}|\[.*?\]|\w+)", message)[0])


def vectors(table):
    return {name: column.to_numpy() for name, column in table.items()}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8", "utf-8-sig"])
def test_excel_s_encodings_keep_accents(encoding, tmp_path):
    table = TABLE.replace({"participant": {"010": "Zoë"}}).assign(note="20 °C, l’été")
    table.loc[0, "note"] = "\x1b[32mok"  # which makes valid UTF-8 look less likely than cp1252
    table.to_csv(tmp_path / "a.txt", sep="\t", index=False, encoding=encoding)
    assert read_file(tmp_path / "a.txt").plan.included == ["Zoë", "001", "008"]


def test_lists(tmp_path):
    keys = TABLE["detected"].map({1: "['y']", 0: "['n']"})
    one = TABLE.assign(rt=TABLE["rt"].map("[{}]".format), detected=keys)
    assert same_trials(read_frame(one), TABLE)
    path = TABLE.assign(estimate=TABLE["estimate"].map("[5.5, 7.25, {}]".format))
    assert "lists: last" in refusal(read_frame, path)
    assert same_trials(read_frame(path, lists="last"), TABLE)
    first = TABLE.assign(rt=TABLE["rt"].map("[{} 9.5]".format))
    assert same_trials(read_frame(first, lists="first"), TABLE)


def test_a_huge_cell_and_real_line_breaks_in_unused_columns(tmp_path):
    table = TABLE.assign(trace="", note="")
    table.loc[1, "trace"] = "0.123," * 40_000
    table.loc[5, "note"] = 'sneezed, twice\nsaid "sorry", went on\n'
    table.to_csv(tmp_path / "a.csv", index=False)
    assert same_trials(read_file(tmp_path / "a.csv"), TABLE)


@pytest.mark.parametrize("marked", [(20, 70), (20, 21), (20,)])
@pytest.mark.parametrize("place", [1, 6])
def test_stray_quotes(marked, place, tmp_path):
    table = TABLE.copy()
    table.insert(place, "note", np.where(table.index.isin(marked), "QUOTE", ""))
    (tmp_path / "a.csv").write_text(table.to_csv(index=False).replace("QUOTE", '"'))
    assert 'row 22: a quotation mark (")' in refusal(read_file, tmp_path / "a.csv")


def test_workbooks(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        TABLE[:50].assign(contrast=1).to_excel(book, sheet_name="practice", index=False)
        TABLE.to_excel(book, sheet_name="main", index=False)
    path = (tmp_path / "a.xlsx").rename(tmp_path / "a.XLSM")
    assert "'practice' and 'main'" in refusal(read_file, path)
    assert same_trials(read_file(path, table="main"), TABLE)
    book = load_workbook(path)
    book["main"]["D7"] = "#REF!"
    book.save(path)
    assert "(cell D7): '#REF!'" in refusal(read_file, path, table="main")


@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_matlab_tables_and_strings(version, tmp_path):
    table = TABLE.assign(detected=TABLE["detected"].map({1: "DOTS", 0: "NO DOTS"}))
    text = ["participant", "condition", "detected"]
    as_table = table.astype(dict.fromkeys(text, "string")).astype({"condition": "category"})
    as_strings = vectors(table) | {name: np.array(list(table[name]), STRINGS) for name in text}
    for content in ({"results": as_table}, as_strings, {"study": {"data": as_strings}}):
        save_to_mat(tmp_path / "a.mat", content, version=version)
        assert same_trials(read_file(tmp_path / "a.mat"), TABLE)


def test_matlab_structs(tmp_path):
    path = tmp_path / "a.mat"
    people = [vectors(own) | {"participant": name} for name, own in TABLE.groupby("participant")]
    halves = {"shown": vectors(TABLE.iloc[:, :3]), "given": vectors(TABLE.iloc[:, 3:])}
    for content in (
        {"trial": TABLE.to_records(index=False)},
        {"trials": np.array(TABLE.to_dict("records"))},
        {"people": pd.DataFrame(people).to_records(index=False)},
        {"sheet": np.array([list(TABLE), *TABLE.to_numpy().tolist()], object)},
        {"data": vectors(TABLE), "design": {"direction": [-32, 32]}, "mask": np.eye(300)},
        halves,
    ):
        savemat(path, content)
        assert same_trials(read_file(path), TABLE), list(content)
    savemat(path, {"main": vectors(TABLE), "practice": vectors(TABLE[:50])})
    message = refusal(read_file, path)
    assert "'main' and 'practice'" in message
    assert same_trials(read_file(path, **suggested(message, "table")), TABLE)


def test_no_matlab_column_vanishes(tmp_path):
    for detected in (np.ones((len(TABLE), 2)), {"key": TABLE["detected"].to_numpy()}):
        savemat(tmp_path / "a.mat", vectors(TABLE) | {"detected": detected})
        assert "column 'detected'" in refusal(read_file, tmp_path / "a.mat")
    assert same_trials(read_file(tmp_path / "a.mat", columns={"detected": "detected.key"}), TABLE)


@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_a_bare_matrix_with_padding(turn, tmp_path):
    own = TABLE.query("participant == '001' and condition == 'low' and direction != 0")
    padded = np.vstack([own[["direction", "estimate"]], np.zeros((9, 2))])
    savemat(tmp_path / "001.mat", {"all": turn(padded)})
    path, columns = tmp_path / "{participant}.mat", {"direction": 1, "estimate": 2}
    assert "columns: {direction: 1}" in refusal(read_file, path)
    assert "missing: {1: [0]}" in refusal(read_file, path, columns=columns)
    study = read_file(path, columns=columns, missing={1: [0]})
    assert list(study.trials["estimate"]) == list(own["estimate"])


def test_a_published_matrix(outside_data):
    design = {"period": 180, "frequent_directions": [], "burn_in": 0}
    columns = {"direction": 1, "estimate": 2}
    bare = read_file(
        outside_data / "noel2021/{participant}woFB.mat", design=design, columns=columns
    )
    tidy = read_file(outside_data / "noel2021/trials.csv", design=design).responses("A01", "1")
    assert bare.responses("A1").error == pytest.approx(tidy.error, abs=1e-3)
    assert bare.plan.account["rows"]["with unwritten memory for a direction"] == 4


@pytest.mark.parametrize("label", ["null", "n/a", "NaN"])
def test_a_mapped_label_keeps_its_timed_out_trials(label):
    table = TABLE.copy()
    table.loc[::6, ["condition", "direction"]] = "none", np.nan
    table.loc[::12, ["estimate", "rt", "detected"]] = np.nan
    study = read_frame(table.replace("none", label), conditions={label: "none"})
    assert len(study.all_trials) == len(TABLE)
    assert same_trials(study, table)


def test_jspsych_s_time_outs_and_json(tmp_path):
    late = TABLE.index % 25 == 3
    expected = TABLE.assign(**{n: TABLE[n].mask(late) for n in ("estimate", "rt", "detected")})
    table = TABLE.assign(
        rt=np.where(late, -1, (TABLE["rt"] * 1000).round()),
        estimate=TABLE["estimate"].mask(late, 50),  # where the slider started
        detected=TABLE["detected"].mask(late, -1),
    )
    rows = [{"participant": "001", "rt": None, "stimulus": "+"}, *table.to_dict("records")]
    (tmp_path / "a.json").write_text(json.dumps(rows))
    assert same_trials(read_file(tmp_path / "a.json", units={"rt": "ms"}), expected)


def test_detection_keys():
    table = TABLE.assign(detected=TABLE["detected"].map({1: "left", 0: "right"}))
    assert same_trials(read_frame(table, **suggested(refusal(read_frame, table), "answers")), TABLE)
    buttons = TABLE.assign(detected=1 - TABLE["detected"])
    assert same_trials(read_frame(buttons, answers={0: "yes", 1: "no"}), TABLE)


def clicked(angles, centre=(0, 0), radius=200):
    x, y = radius * np.cos(np.radians(angles)), radius * np.sin(np.radians(angles))
    return TABLE.drop(columns="estimate").assign(estimate_x=centre[0] + x, estimate_y=centre[1] + y)


@pytest.mark.parametrize("zero", [0, 90, 180, 270])
@pytest.mark.parametrize(("sign", "click"), [(1, False), (-1, False), (-1, True)])
def test_the_refusal_suggests_the_compass_that_fits(zero, sign, click):
    angles = (sign * (TABLE["estimate"] - zero)) % 360
    table, config = clicked(angles) if click else TABLE.assign(estimate=angles), {}
    if (zero, sign) != (0, 1):
        config = suggested(refusal(read_frame, table), "estimates")
    assert same_trials(read_frame(table, **config), TABLE)


def test_pixels_from_the_top_left_corner():
    table = clicked(-TABLE["estimate"], (960, 540))
    assert "centre" in refusal(read_frame, table)
    assert "y_axis: down" in refusal(read_frame, table, estimates={"centre": [960, 540]})
    study = read_frame(table, estimates={"centre": [960, 540], "y_axis": "down"})
    assert same_trials(study, TABLE)


def test_one_person_who_points_the_wrong_way_is_excluded_not_refused():
    turned = TABLE["estimate"] + 90 * (TABLE["participant"] == "008")
    assert read_frame(TABLE.assign(estimate=turned)).plan.excluded == ["008"]


RADIANS = TABLE.assign(**{name: np.radians(TABLE[name]) for name in ("direction", "estimate")})
CODES = {
    "angle": (TABLE, ["estimate"], -99, {}),
    "small angle": (TABLE, ["estimate"], -1, {}),
    "whole degrees": (TABLE.round({"estimate": 0}), ["estimate"], 99, {}),
    "radians": (RADIANS, ["estimate"], -1, {"units": {"angle": "radians"}}),
    "far radians": (RADIANS, ["estimate"], -99, {"units": {"angle": "radians"}}),
    "position": (clicked(TABLE["estimate"]), ["estimate_x", "estimate_y"], -99, {}),
    "far position": (clicked(TABLE["estimate"], radius=1), ["estimate_x", "estimate_y"], 50, {}),
    "time": (TABLE, ["rt"], 99, {}),
    "any far time": (TABLE, ["rt"], 60, {}),
    "ms": (TABLE.assign(rt=TABLE["rt"] * 1000), ["rt"], 999, {"units": {"rt": "ms"}}),
}


@pytest.mark.parametrize("case", CODES)
def test_codes_for_missing_values(case):
    table, columns, code, config = CODES[case]
    coded, empty = table.copy(), table.copy()
    coded.loc[5::20, columns], empty.loc[5::20, columns] = code, np.nan
    message = refusal(read_frame, coded, **config)
    assert f"row 5, column '{columns[0]}': '{code}'" in message
    as_missing = read_frame(coded, **config, **suggested(message, "missing"))
    assert same_trials(as_missing, empty, **config)
    as_real = read_frame(coded, **config, missing=[]).all_trials
    assert as_real[["estimate", "rt"]].notna().all(axis=None)


@given(st.integers(0, 10_000), st.sampled_from([0, 1, 2]), st.sampled_from([2, 12, 25]))
def test_honest_numbers_are_not_taken_for_codes(seed, decimals, noise):
    table = lab_trials(seed=seed, noise=noise).round({"estimate": decimals})
    table = table.assign(rt=(table["rt"] * 1000).round(), condition="low")
    assert read_frame(table, units={"rt": "ms"}).trials["answered"].all()


@pytest.mark.parametrize(
    ("trait", "scores", "refused"),
    [
        ("AQ", [21, 999, 888], "'999'"),
        ("AQ", [21, 30, 77], "'77'"),
        ("AQ", [105, 131, 99], None),  # summed ratings
        ("AQ", [-1.2, 0.3, 0.9], None),
        ("IQ", [99, 104, 88], None),
        ("IQ", [104, 999, 888], "'999'"),
    ],
)
def test_scores(trait, scores, refused):
    people = pd.DataFrame({"participant": ["001", "008", "010"], trait: scores})
    if refused:
        assert refused in refusal(read_frame, TABLE, people, traits=[trait])
    study = read_frame(TABLE, people, traits=[trait], **({"missing": []} if refused else {}))
    assert list(study.given[trait]) == list(map(str, scores))


def test_narrow_angles_are_degrees_if_they_match_the_design():
    table = TABLE.assign(direction=TABLE["direction"] / 15, estimate=TABLE["estimate"] / 15)
    study = read_frame(table, design={"frequent_directions": [-2.13, 2.13], "burn_in": 0})
    assert study.trials["estimate"].to_numpy() == pytest.approx(table["estimate"], abs=1e-6)


def test_angles_may_count_their_turns():
    turns = 360 * (TABLE.index % 7 - 3)
    assert same_trials(read_frame(TABLE.assign(estimate=TABLE["estimate"] + turns)), TABLE)


def test_orientations_are_not_analysed_as_directions():
    halved = TABLE.assign(direction=TABLE["direction"] % 180, estimate=TABLE["estimate"] % 180)
    either_end = TABLE.assign(estimate=TABLE["estimate"] + 180 * (TABLE.index % 2))
    for table in (halved, either_end):
        assert "design.period" in refusal(read_frame, table)
    sometimes_flipped = TABLE.assign(estimate=TABLE["estimate"] + 180 * (TABLE.index % 10 < 3))
    assert len(read_frame(sometimes_flipped.assign(condition="low")).trials) == len(TABLE)


def test_a_copied_person_is_refused_and_perfect_ones_are_not():
    first = TABLE[TABLE["participant"] == "001"]
    message = refusal(read_frame, pd.concat([TABLE, first.assign(participant="twin")]))
    assert "'twin'" in message
    assert "'001'" in message
    perfect = first.assign(estimate=first["direction"]).drop(columns="rt")
    study = read_frame(pd.concat([perfect, perfect.assign(participant="twin")]))
    assert study.plan.included == ["twin", "001"]


def test_keep_accounts_for_every_row_and_person(tmp_path):
    table = TABLE.assign(block=np.where(TABLE.index % 120 < 20, "practice", "main"))
    table.loc[table["participant"] == "008", "block"] = "practice"
    for name, own in table.groupby("participant"):
        own.to_csv(tmp_path / f"{name}.{'CSV' if name == '010' else 'csv'}", index=False)
    table[:0].to_csv(tmp_path / "011.csv", index=False)
    path = tmp_path / "{participant}.csv"
    plan = read_file(path, keep={"block": "main"}).plan
    assert plan.account["rows"]["not selected by 'keep: block'"] == 160
    assert sum(plan.account["rows"].values()) == len(table)
    assert plan.account["people"] == {
        "included": 2,
        "whose rows are not selected by 'keep: block'": 1,
        "whose rows are absent from their file": 1,
    }
    assert "not selected by 'keep: block': 008." in plan.describe()
    assert "'mian'" in refusal(read_file, path, keep={"block": ["practice", "mian"]})


def test_labels_in_the_config_are_text_as_typed(tmp_path):
    table = lab_trials(["010", "8", "10", "no"]).assign(block=["1.1", "1.10", "null"] * 160)
    table.to_csv(tmp_path / "a.csv", index=False)
    config = tmp_path / "lab.yaml"
    text = f"cohort: lab\ntrials: {tmp_path}/a.csv\ndesign: {{burn_in: 0}}\n"
    config.write_text(text + "keep: {participant: [010, no], block: [1.10, null]}")
    study = load_study(load_settings(config))
    assert study.plan.included == ["no", "010"]
    assert set(study.columns["block"]) == {"1.10", "null"}
    config.write_text(text + "design: {deadline: 2}")
    assert "'design' is given twice" in refusal(load_settings, config)


def test_two_visits_are_never_merged(tmp_path):
    both = pd.concat([TABLE.assign(session=1), lab_trials(seed=2).assign(session=2)])
    both["trial"] = both.groupby(["participant", "session"]).cumcount()
    for (name, session), own in both.groupby(["participant", "session"]):
        own.to_csv(tmp_path / f"{name}_{session}.csv", index=False)
    assert "{visit}" in refusal(read_file, tmp_path / "{participant}_*.csv")
    assert "visit: ..." in refusal(read_frame, both)
    unmarked = both.drop(columns="session")
    assert "second visit" in refusal(read_frame, unmarked, columns={"trial": None})
    assert "visit" in refusal(read_frame, both.drop(columns="trial"), design={"burn_in": 50})
    setting = suggested(refusal(read_frame, both, columns={"trial": None}), "columns")
    assert len(read_frame(both, **setting).sittings) == 6
    blocks = both.rename(columns={"session": "block"})
    assert len(read_frame(blocks, columns={"trial": None}).sittings) == 3


def test_check_ends_quietly_when_its_reader_has_gone(tmp_path):
    TABLE.to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / "cohort.yaml").write_text("{cohort: lab, trials: a.csv, design: {burn_in: 0}}")
    check = subprocess.Popen(
        [sys.executable, "-c", "from movingdots.cli import main; main()", "check"],
        cwd=tmp_path,
        env={"PYTHONPATH": str(ROOT / "workflow")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    check.stdout.close()
    with check:
        assert check.stderr.read() == b""
