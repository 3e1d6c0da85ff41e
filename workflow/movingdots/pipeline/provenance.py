"""The record of what made each result, which alone decides whether it is up to date.

A job's record lies in the results folder, and holds the digests of its code, inputs and
outputs, with the settings that it read. No date, and nothing of Snakemake's, enters into it.
"""

import json
from collections.abc import Iterable, Sequence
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

    def _setting(self, key: str, entry: str | None = None) -> Any:
        """A setting, or one entry of it. A model file stands for its code."""
        value = self._settings.get(key)
        if key == "model_files":
            paths = [Path(name).expanduser().resolve() for name in value or ()]
            code = {
                path.name: fingerprint.of_code(path, ours=False)[0]
                for path in paths
                if path.is_file() and entry in (None, path.name)
            }
            return [value, code] if entry is None else code
        return value if entry is None else (value or {}).get(entry)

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

    def write(self, recipe: Recipe, ingredients: Record, read: Iterable[Sequence[str]]) -> None:
        file, outputs = self._file(recipe.name), self._digests(recipe.outputs)
        if before := self._load(file):  # such as a figure in a format that is no longer wanted
            self._discard({k: v for k, v in before["outputs"].items() if k not in outputs})
        settings = self._settings_at(".".join(path) for path in read)
        file.parent.mkdir(parents=True, exist_ok=True)
        record = ingredients | {"settings": settings, "outputs": outputs}
        file.write_text(json.dumps(record, indent=1), encoding="utf-8")

    def change(self, recipe: Recipe) -> str | None:
        """The part of a job's record that no longer holds. None if it is up to date."""
        record = self._load(self._file(recipe.name))
        if not record or record["outputs"] != self._digests(recipe.outputs):
            return "outputs"
        now = self.ingredients(recipe) | {"settings": self._settings_at(record["settings"])}
        return next((part for part in now if now[part] != record[part]), None)

    def _discard(self, outputs: dict[str, str]) -> list[Path]:
        """Removes those that are still as we wrote them, and never one outside the folder."""
        paths = {self._folder / label: digest for label, digest in outputs.items()}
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
        files = set((self._folder / FOLDER).rglob("*.json")) - set(map(self._file, current))
        others = {file: record for file in files if (record := self._load(file))}
        removed: list[Path] = []
        while stale := [file for file, record in others.items() if not self._holds(record)]:
            for file in stale:
                removed += self._discard(others.pop(file)["outputs"])
                file.unlink()
        return removed
