"""Keeps a cohort's results folder its own, and free of what the run no longer makes."""

import csv
import fcntl
import json
import math
import shutil
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from movingdots.errors import InputError
from movingdots.pipeline import provenance
from movingdots.pipeline.catalogue import FIGURES, STUDY_FIGURES, TABLES
from movingdots.pipeline.plan import Plan

if TYPE_CHECKING:
    from movingdots.pipeline.study import Study

_ORIGIN = "origin.json"
_SHOWN = ("tables", "figures", "fits", "participants", "report.html")
_WRITTEN = (*_SHOWN, _ORIGIN, "work", "logs", provenance.FOLDER)
_FIGURE_FORMATS = ("png", "pdf", "svg", "tiff")


def lock(folder: Path) -> IO[str]:
    """Held while the returned file is open. Unlike Snakemake's, it ends with a killed run."""
    (folder / "work").mkdir(parents=True, exist_ok=True)
    file = (folder / "work/lock").open("w")
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError, PermissionError:
        raise InputError(f"Another run is writing to {folder}. Wait for it to end.") from None
    return file


def check_inputs(folder: Path, inputs: Iterable[Path]) -> None:
    """Refuses an input that lies where a run writes, by whatever link it is reached."""
    written = {(folder / name).resolve() for name in _WRITTEN}
    for path in inputs:
        for place in (path.resolve(), path.parent.resolve() / path.name):
            if not written.isdisjoint([place, *place.parents]):
                raise InputError(
                    f"{path}: this input lies among the results in {folder}, where a run would "
                    "overwrite it. Move it out of that folder, and give the config its new path."
                )


def copy_unrecorded(folder: Path) -> Path | None:
    """Results with no record of what made them may never be made again, so a copy is kept."""
    found = [folder / name for name in _SHOWN if (folder / name).exists()]
    if not found or (folder / provenance.FOLDER).exists():
        return None
    names = (folder / f"earlier_{number}" for number in count(1))
    (copy := next(name for name in names if not name.exists())).mkdir()
    for path in found:
        (shutil.copytree if path.is_dir() else shutil.copy2)(path, copy / path.name)
    return copy


def named_as_ours(folder: Path) -> list[Path]:
    """The tables, figures and pages that some run wrote, as opposed to a user."""
    names = {*TABLES, *FIGURES, *STUDY_FIGURES}
    names |= {table for figure in STUDY_FIGURES.values() for table in figure.tables}
    with suppress(OSError, ValueError):  # an earlier version had other names
        plan = json.loads((folder / "work/plan.json").read_bytes())
        names |= {*plan["tables"], *plan["figures"]}
    files = [*folder.glob("tables/*.csv"), *folder.glob("figures/*")]
    return [*(path for path in files if path.stem in names), *folder.glob("participants/*.html")]


def _origin(folder: Path) -> dict[str, Any] | None:
    # Version 0.1 kept it in work/.
    for path in (folder / _ORIGIN, folder / "work" / _ORIGIN):
        try:
            return json.loads(path.read_bytes())
        except FileNotFoundError, ValueError:
            continue
    return None


def is_known_owner(folder: Path, source: str | None) -> bool:
    """Whether the folder is free, or was filled from this source. None is a simulation."""
    if origin := _origin(folder):
        return Path(origin["source"] or "") == Path(source or "")
    return not (folder / "tables/exclusion.csv").exists() and not any(folder.glob("fits/*/*"))


def _shows_in_results(folder: Path, study: Study | None) -> bool:
    """Without a record of their origin, a person's motor error identifies the results."""
    if study is None:
        return (folder / "data/truth.csv").exists()
    recorded = []
    if (table := folder / "tables/exclusion.csv").exists():
        with table.open(encoding="utf-8", newline="") as file:
            recorded = [(row["participant"], row["rms_error"]) for row in csv.DictReader(file)]
    errors = study.exclusion.groupby("participant")["rms_error"].agg(list)
    return any(
        math.isclose(float(before or "nan"), now)
        for person, before in recorded
        for now in errors.get(person, [])
    )


def check_owner(folder: Path, source: str | None, study: Study | None) -> None:
    """Refuses a folder whose results are of other people, read from another place."""
    if is_known_owner(folder, source):
        return
    origin = _origin(folder)
    shared = origin and study and not set(origin["people"]).isdisjoint(study.signatures())
    if not shared and not _shows_in_results(folder, study):
        place = f", read from {origin['source'] or 'a simulation'}" if origin else ""
        raise InputError(
            f"{folder} holds the results of another cohort{place}. Give this one another name "
            "under 'cohort', or move that folder away."
        )


def claim(folder: Path, source: str | None, study: Study) -> None:
    """Marks the folder as this cohort's, and removes what its plan has dropped."""
    draft = folder / "work" / f"{_ORIGIN}.new"
    draft.write_text(json.dumps({"source": source, "people": study.signatures()}), encoding="utf-8")
    draft.replace(folder / _ORIGIN)
    _prune(folder, study.plan)


def _prune(folder: Path, plan: Plan) -> None:
    """Removes only files with the names of our own outputs."""
    sittings = set(map(tuple, plan.sittings))
    stale = [folder / f"tables/{name}.csv" for name in TABLES if name not in plan.tables]
    stale += [
        folder / f"figures/{name}.{suffix}"
        for name in FIGURES
        for suffix in _FIGURE_FORMATS
        if name not in plan.figures
    ]
    stale += [
        path
        for path in folder.glob("fits/*/**/*.json")
        if path.parent.relative_to(folder / "fits").parts not in sittings
        or path.stem not in plan.contained
    ]
    for path in stale:
        path.unlink(missing_ok=True)
    for place in sorted(folder.glob("fits/*/**/"), reverse=True):
        if not any(place.iterdir()):
            place.rmdir()
