"""Finds a cohort's files. Snakemake loads this at start-up, so it stays light."""

import glob
import re
from pathlib import Path

from movingdots.config import Settings
from movingdots.data import limits
from movingdots.errors import InputError

PLACEHOLDER = "{participant}"


def checked_file(name: str, key: str) -> Path:
    path = Path(name).expanduser()
    if not path.is_file():
        raise InputError(
            f"{name}: no such file. Set '{key}' in the config to a file, relative to the "
            "working directory."
        )
    if path.stat().st_size > limits.MAX_FILE_BYTES:
        raise InputError(
            f"{name}: larger than the limit of {limits.MAX_FILE_BYTES // 10**6} MB. "
            "Split it into one file for each participant, or drop unused columns."
        )
    return path


def trial_files(pattern: str, participants: str | None = None) -> dict[Path, str | None]:
    """Each file of trials, with the participant that its name gives, if any."""
    if PLACEHOLDER not in pattern:
        return {checked_file(pattern, "trials"): None}
    # PsychoPy puts the date in the file name, so * is allowed beside the placeholder.
    pieces = re.split(r"(\{participant\}|\*)", str(Path(pattern).expanduser()))
    wild = [piece in (PLACEHOLDER, "*") for piece in pieces]
    search = "".join("*" if w else glob.escape(p) for p, w in zip(pieces, wild, strict=True))
    expression = "".join(
        {PLACEHOLDER: "(?P=id)", "*": "[^/]*"}.get(p, re.escape(p)) for p in pieces
    )
    matcher = re.compile(expression.replace("(?P=id)", "(?P<id>[^/]+?)", 1))
    scores = Path(participants).expanduser().resolve() if participants else None
    files: dict[Path, str | None] = {
        checked_file(name, "trials"): match["id"]
        for name in sorted(glob.glob(search))  # noqa: PTH207 (the pattern may be absolute)
        if (match := matcher.fullmatch(name))
        and Path(name).resolve() != scores
        and not Path(name).name.startswith("~$")  # Excel's lock on an open file
    }
    if not files:
        raise InputError(
            f"{pattern}: no file matches. Set 'trials' in the config to a path relative to the "
            "working directory."
        )
    if len(files) > limits.MAX_PARTICIPANTS:
        raise InputError(
            f"{pattern}: {len(files):,} files, above the limit of {limits.MAX_PARTICIPANTS:,}. "
            "Split the cohort."
        )
    return files


def cohort_files(settings: Settings) -> list[Path]:
    scores = settings["participants"]
    files = list(trial_files(settings["trials"], scores))
    return [*files, checked_file(scores, "participants")] if scores else files
