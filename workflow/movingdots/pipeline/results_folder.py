"""Keeps a cohort's results folder its own, and free of what the run no longer makes."""

import fcntl
import json
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from movingdots.errors import InputError
from movingdots.pipeline.catalogue import FIGURES, TABLES
from movingdots.pipeline.plan import Plan

_ORIGIN = "work/origin.json"


def lock(folder: Path) -> IO[str]:
    """Held while the returned file is open. Unlike Snakemake's, it ends with a killed run."""
    (folder / "work").mkdir(parents=True, exist_ok=True)
    file = (folder / "work/lock").open("w")
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise InputError(f"Another run is writing to {folder}. Wait for it to end.") from None
    return file


def check_owner(folder: Path, source: str | None, signatures: Iterable[str]) -> None:
    """Refuses a folder whose results are of other people, read from another place.

    `signatures` identify each person's responses; `source` is None for a simulation.
    """
    if not (marker := folder / _ORIGIN).exists():
        return
    before = json.loads(marker.read_text(encoding="utf-8"))
    same_place = Path(before["source"] or "") == Path(source or "")
    if not same_place and set(before["people"]).isdisjoint(signatures):
        raise InputError(
            f"{folder} holds the results of another cohort, read from "
            f"{before['source'] or 'a simulation'}. Give this one another name under 'cohort', "
            "or move that folder away."
        )


def claim(folder: Path, source: str | None, signatures: list[str]) -> None:
    check_owner(folder, source, signatures)
    marker = folder / _ORIGIN
    marker.parent.mkdir(parents=True, exist_ok=True)
    draft = marker.with_suffix(".new")
    draft.write_text(json.dumps({"source": source, "people": signatures}), encoding="utf-8")
    draft.replace(marker)


def prune(folder: Path, plan: Plan) -> None:
    """Removes our own outputs that the plan has dropped, and nothing else."""
    included = set(plan.included)
    stale = [folder / f"tables/{name}.csv" for name in TABLES if name not in plan.tables]
    stale += [
        folder / f"figures/{name}.{suffix}"
        for name in FIGURES
        for suffix in ("pdf", "png")
        if name not in plan.figures
    ]
    stale += [
        path
        for path in folder.glob("fits/*/*.json")
        if path.parent.name not in included or path.stem not in plan.contained
    ]
    for path in stale:
        path.unlink(missing_ok=True)
    for person in folder.glob("fits/*/"):
        if person.is_dir() and not any(person.iterdir()):
            person.rmdir()
