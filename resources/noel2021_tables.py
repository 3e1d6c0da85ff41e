"""Gathers the MATLAB files of Noel et al. (2021) into the two tables that noel2021.yaml reads."""

import argparse
import re
from pathlib import Path

import pandas as pd
from scipy.io import loadmat

BLOCKS = ["woFB", "wFB1", "wFB2"]
# Each group's folder, the letter that its files start with, and our name for it.
GROUPS = [("TD", "H", "control"), ("ASD", "A", "autistic")]


def trials(published: Path) -> pd.DataFrame:
    """Such as woFB/ASD/A1woFB.mat, whose rows are the orientation shown and the estimate."""
    parts = []
    for visit, block in enumerate(BLOCKS, 1):
        for path in published.glob(f"{block}/*/*{block}.mat"):
            letter, number = re.findall(r"^([AH])(\d+)", path.name)[0]
            direction, estimate = loadmat(path)["all_data"][:2]
            own = {"participant": f"{letter}{int(number):02}", "visit": visit}
            part = pd.DataFrame(own | {"direction": direction, "estimate": estimate})
            parts.append(part[direction > 0])  # a zero is padding
    return pd.concat(parts).sort_values(["participant", "visit"], kind="stable")


def participants(clinical: Path) -> pd.DataFrame:
    """Each group's matrix has a person's number in column 1, AQ in 5 and SCQ in 6."""
    matrices = loadmat(clinical)
    rows = [
        (f"{letter}{int(row[0]):02}", group, row[4], row[5])
        for folder, letter, group in GROUPS
        for row in sorted(matrices[f"prior_{folder.lower()}"].tolist())
    ]
    return pd.DataFrame(rows, columns=["participant", "group", "AQ", "SCQ"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("published", type=Path, help="a clone of lingqiz/ASD_Encoding_2020")
    parser.add_argument("folder", type=Path, help="where to write the tables")
    options = parser.parse_args()
    if not (clinical := next(options.published.rglob("para_clinical.mat"), None)):
        parser.error(f"{options.published} holds no para_clinical.mat. Is it the clone?")
    options.folder.mkdir(parents=True, exist_ok=True)
    trials(options.published).to_csv(options.folder / "trials.csv", index=False)
    participants(clinical).to_csv(options.folder / "participants.csv", index=False)
