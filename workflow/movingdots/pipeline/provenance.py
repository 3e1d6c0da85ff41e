"""The record of what made each result, which alone decides whether it is up to date.

A job's record lies in the results folder, and holds the digests of its code, inputs and
outputs, with the settings that it read. No date, and nothing of Snakemake's, enters into it.
"""

import json
import re
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from movingdots.config import ROOT, Settings
from movingdots.pipeline import fingerprint

FOLDER = "provenance"
Record = dict[str, Any]


class Recipe(NamedTuple):
    """A job, as the workflow would run it now."""

    name: str
    """Its rule, then its wildcards, as a path."""
    script: Path
    params: dict[str, Any]
    inputs: Sequence[str]
    outputs: Sequence[str]


class Provenance:
    def __init__(self, folder: Path, settings: Settings, environment: Path | None = None) -> None:
        """`environment` is the file that pins the jobs' libraries, if they are not ours."""
        self._folder, self._settings, self._environment = folder, settings, environment
        self.code = cache(self._code)

    def _code(self, path: Path) -> str:
        digest, libraries = fingerprint.of_code(path)
        if self._environment:
            return f"{digest}, environment {fingerprint.of_path(self._environment)}"
        return ", ".join([digest, *(f"{name} {fingerprint.version(name)}" for name in libraries)])

    def _setting(self, key: str, part: str | None = None) -> Any:
        """A setting, or the part of it that bears on one model file or one parameter."""
        value = self._settings.get(key, {})
        if key == "model_files":  # each stands for its code
            paths = [Path(name).expanduser().resolve() for name in value]
            return [
                [path.name, path.is_file() and fingerprint.of_code(path, ours=False)[0]]
                for path in paths
                if part in (None, path.name)
            ]
        if part is None:
            return value
        # The entries a, a_16 and a_16[0.06] all bear on the parameter a.
        entries = re.compile(rf"{re.escape(part)}(_[\d.]+)?(\[.*\])?", re.DOTALL)
        return {name: entry for name, entry in value.items() if entries.fullmatch(name)}

    def _settings_at(self, paths: Iterable[str]) -> dict[str, Any]:
        return {path: self._setting(*path.split(".", 1)) for path in paths}

    def _label(self, path: str) -> str:
        """The same wherever the results and the workflow are moved."""
        for prefix, label in ((f"{self._folder}/", ""), (f"{ROOT}/workflow/", "<workflow>/")):
            if path.startswith(prefix):
                return label + path.removeprefix(prefix)
        return f"<data>/{path.removeprefix(f'{ROOT}/')}"

    def _digests(self, paths: Iterable[str]) -> dict[str, str | None]:
        return {
            self._label(path): (
                self.code(Path(path)) if path.endswith(".py") else fingerprint.of_path(path)
            )
            for path in paths
        }

    def _file(self, name: str) -> Path:
        return self._folder / FOLDER / f"{name}.json"

    @staticmethod
    def _load(file: Path) -> Record | None:
        with suppress(OSError, ValueError):
            return json.loads(file.read_bytes())
        return None

    def ingredients(self, recipe: Recipe) -> Record:
        """Taken before a job starts, so that an edit while it runs is noticed next time."""
        return {
            "code": self._digests([str(recipe.script)]),
            "params": json.loads(json.dumps(recipe.params)),
            "inputs": self._digests(recipe.inputs),
        }

    def _save(self, name: str, record: Record) -> None:
        (file := self._file(name)).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(record, indent=1), encoding="utf-8")

    def write(self, recipe: Recipe, ingredients: Record, read: Iterable[Sequence[str]]) -> None:
        outputs = self._digests(recipe.outputs)
        # Such as a figure in a format that is no longer wanted.
        if before := self._load(self._file(recipe.name)):
            self._discard(before["outputs"], but=outputs)
        settings = self._settings_at(".".join(path) for path in read)
        self._save(recipe.name, ingredients | {"settings": settings, "outputs": outputs})

    def write_unknown(self, outputs: Iterable[Path]) -> None:
        """A record that never holds, for results that came with none."""
        unknown: Record = {"code": {"unknown": None}, "inputs": {}, "settings": {}}
        self._save("unknown", unknown | {"outputs": self._digests(map(str, outputs))})

    def change(self, recipe: Recipe) -> str | None:
        """The part of a job's record that no longer holds. None if it is up to date."""
        record = self._load(self._file(recipe.name))
        if not record or record["outputs"] != self._digests(recipe.outputs):
            return "outputs"
        now = self.ingredients(recipe) | {"settings": self._settings_at(record["settings"])}
        return next((part for part in now if now[part] != record[part]), None)

    def _discard(self, outputs: dict[str, str], but: Container[str]) -> list[Path]:
        """Removes those that are still as we wrote them, and never one outside the folder."""
        paths = {self._folder / label: outputs[label] for label in outputs if label not in but}
        ours = [
            path
            for path, digest in paths.items()
            if path.is_file()
            and self._folder.resolve() in path.resolve().parents
            and fingerprint.of_path(path) == digest
        ]
        for path in ours:
            path.unlink()
        return ours

    def _holds(self, record: Record) -> bool:
        """Whether what a record names is unchanged, for a job that this run does not know."""
        made_from = record["code"] | record["inputs"]
        paths = [
            f"{ROOT}/workflow/{label.removeprefix('<workflow>/')}"
            if label.startswith("<workflow>/")
            else f"{self._folder}/{label}"
            for label in made_from
        ]
        return (
            all(Path(path).exists() for path in paths)
            and self._digests(paths) == made_from
            and self._settings_at(record["settings"]) == record["settings"]
        )

    def discard_stale(self, current: set[str]) -> list[Path]:
        """Removes the stale outputs of all jobs but those of these names, and returns them."""
        ours = set(map(self._file, current))
        files = set((self._folder / FOLDER).rglob("*.json"))
        if files <= ours:
            return []
        records = {file: record for file in files if (record := self._load(file))}
        removed: list[Path] = []
        while stale := [file for file in records.keys() - ours if not self._holds(records[file])]:
            dropped = {file: records.pop(file) for file in stale}
            # Another job may have written the same file since.
            claimed = {label for record in records.values() for label in record["outputs"]}
            for file, record in dropped.items():
                removed += self._discard(record["outputs"], but=claimed)
                file.unlink()
        return removed
