"""One run on one results folder: what happens before it, for each job, and after it."""

import json
import sys
from pathlib import Path
from typing import IO, Any

from console import refuse, say, stop_on_input_error
from movingdots.config import Settings
from movingdots.pipeline import fingerprint, results_folder
from movingdots.pipeline.provenance import Provenance, Recipe
from workers import SCRIPTS, run_in_worker

ENVIRONMENT = SCRIPTS.parents[1] / "envs" / "movingdots.yaml"


class Run:
    def __init__(self, folder: Path, settings: Settings, data_files: list[Path]) -> None:
        self.folder, self.settings = folder, settings
        self.provenance = Provenance(folder, settings)
        self._lock: IO[str] | None = None
        self._failures = folder / "work/failures"
        """Files, since a job may fail on another machine."""
        model_files = [Path(name).expanduser() for name in settings["model_files"]]
        results_folder.check_inputs(folder, data_files + model_files)

    def use_conda(self) -> None:
        self.provenance = Provenance(self.folder, self.settings, ENVIRONMENT)

    def log(self, name: str) -> str:
        return f"{self.folder}/logs/{name}.log"

    def _take_lock(self) -> None:
        with stop_on_input_error():
            self._lock = self._lock or results_folder.lock(self.folder)

    def _script(self, script: Path, name: str, python: str | None, **job: Any) -> dict[str, Any]:
        Path(log := self.log(name)).parent.mkdir(parents=True, exist_ok=True)
        job |= {"settings": self.settings, "folder": str(self.folder)}
        return run_in_worker(script, log, job, python or sys.executable)

    def start(self, python: str | None) -> None:
        self._take_lock()
        for file in self._failures.glob("*"):
            file.unlink()
        if error := self._script(SCRIPTS / "preflight.py", "preflight", python).get("error"):
            refuse(error)
        if copy := results_folder.copy_unrecorded(self.folder):
            self.provenance.write_unknown(results_folder.named_as_ours(self.folder))
            say(f"Nothing records what made these results, so they are redone. {copy} is a copy.")

    def execute(self, recipe: Recipe, python: str | None, **named: dict[str, Any]) -> bool:
        """Runs a job's script, and records what made its outputs. Returns whether it worked."""
        ingredients = self.provenance.ingredients(recipe)
        made_from = {"digest": fingerprint.of_bytes(json.dumps(ingredients).encode())}
        reply = self._script(
            recipe.script, recipe.name, python, params=recipe.params, made_from=made_from, **named
        )
        if error := reply.get("error"):
            if not reply.get("refused"):
                error = f"{recipe.name} failed. Its log is {self.log(recipe.name)}\n{error}"
            self._failures.mkdir(parents=True, exist_ok=True)
            file = self._failures / fingerprint.of_bytes(recipe.name.encode())
            file.write_text(error.rstrip(), encoding="utf-8", errors="backslashreplace")
            return False
        self.provenance.write(recipe, ingredients, reply["read"])
        for message in reply["said"]:
            say(message)
        return True

    def explain_failures(self) -> bool:
        """Returns whether there were any."""
        failures = {file.read_text(encoding="utf-8") for file in self._failures.glob("*")}
        for failure in sorted(failures)[:3]:
            say(f"Error: {failure}")
        return bool(failures)

    def finish(self, jobs: set[str]) -> None:
        """After a run that asked for the report, nothing stale is left in the folder."""
        if "report" in jobs:
            self._take_lock()
            for path in self.provenance.discard_stale(jobs):
                if self.folder / "work" not in path.parents:
                    say(f"Removed {path}, which was out of date.")
            say(f"The report is {self.folder.resolve() / 'report.html'}")
