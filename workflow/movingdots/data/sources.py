"""Finds a cohort's files. Snakemake loads this at start-up, so it stays light."""

import glob
import re
from pathlib import Path

from movingdots.config import Settings
from movingdots.data import limits
from movingdots.errors import InputError

_WILD = re.compile(r"(\{participant\}|\{visit\}|\{run\}|\*)")

Labels = dict[str, str]
"""The participant, visit and run, as far as a file's name gives them."""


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


def _labelled(names: list[str], pieces: list[str], suffix: int, repeat: str) -> dict[str, Labels]:
    """`pieces` alternate between literal text and wildcards, and `suffix` characters follow."""
    expression = ""
    for place, piece in enumerate(pieces):
        if place % 2 == 0:
            expression += re.escape(piece)
        elif piece == "*":
            expression += "[^/]*"
        else:
            again = piece in pieces[:place]
            expression += f"(?P={piece[1:-1]})" if again else f"(?P<{piece[1:-1]}>[^/]{repeat})"
    matcher = re.compile(expression + "." * suffix)
    return {name: match.groupdict() for name in names if (match := matcher.fullmatch(name))}


def trial_files(pattern: str, participants: str | None = None) -> dict[Path, Labels]:
    """Each file of trials. PsychoPy puts the date in a file's name, so * is allowed too."""
    if not _WILD.search(pattern):
        return {checked_file(pattern, "trials"): {}}
    pieces = _WILD.split(str(Path(pattern).expanduser()))
    stem, dot, suffix = pieces[-1].rpartition(".")
    pieces[-1] = stem if dot else suffix
    suffix = dot + suffix if dot else ""
    search = "".join("*" if place % 2 else glob.escape(p) for place, p in enumerate(pieces))
    scores = Path(participants).expanduser().resolve() if participants else None
    names = [
        name
        for name in sorted(glob.glob(f"{search}*"))  # noqa: PTH207 (the pattern may be absolute)
        if name.casefold().endswith(suffix.casefold())  # .CSV is .csv
        and Path(name).resolve() != scores
        and not Path(name).name.startswith("~$")  # Excel's lock on an open file
    ]
    # In {participant}_{visit}, either may hold the _. The right reading needs the fewest labels.
    labelled = min(
        (_labelled(names, pieces, len(suffix), repeat) for repeat in ("+?", "+")),
        key=lambda found: len({pair for labels in found.values() for pair in labels.items()}),
    )
    files = {checked_file(name, "trials"): labels for name, labels in labelled.items()}
    if not files:
        raise InputError(
            f"{pattern}: no file matches. Set 'trials' in the config to a path relative to the "
            "working directory."
        )
    if len(files) > limits.MAX_FILES:
        raise InputError(
            f"{pattern}: {len(files):,} files, above the limit of {limits.MAX_FILES:,}. "
            "Split the cohort."
        )
    return files


def cohort_files(settings: Settings) -> list[Path]:
    scores = settings["participants"]
    files = list(trial_files(settings["trials"], scores))
    return [*files, checked_file(scores, "participants")] if scores else files
