"""What a script is given. `job.Job` adds the cohort and its tables.

Scripts that fit or simulate use this class alone, so that no change to the code that reads
or analyses data redoes their work.
"""

import json
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from movingdots.pipeline.watched import WatchedSettings


class Named(dict[str, Any]):
    """A rule's inputs, outputs, params or wildcards, also as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"The rule has nothing named {name!r}.") from None


@dataclass
class Assignment:
    settings: dict[str, Any]
    folder: str
    """The cohort's results."""
    input: dict[str, Any] = field(default_factory=dict)
    output: dict[str, Any] = field(default_factory=dict)
    params: dict[str, Any] = field(default_factory=dict)
    wildcards: dict[str, str] = field(default_factory=dict)
    made_from: dict[str, Any] = field(default_factory=dict)
    """The digests of the code and the inputs."""
    read: set[tuple[str, ...]] = field(default_factory=set)
    """The settings that the script has used so far, each as its path in the config."""
    said: list[str] = field(default_factory=list)

    def reply(self) -> dict[str, Any]:
        return {"read": sorted(self.read), "said": self.said}


ASSIGNMENT: ContextVar[Assignment] = ContextVar("assignment")
"""The worker sets it before each script."""


class BaseJob:
    def __init__(self) -> None:
        self.assignment = assignment = ASSIGNMENT.get()
        self.folder = Path(assignment.folder)
        self.input, self.output = Named(assignment.input), Named(assignment.output)
        self.params, self.wildcards = Named(assignment.params), Named(assignment.wildcards)
        self.settings = cast(dict[str, Any], WatchedSettings(assignment.settings, assignment.read))

    def say(self, message: str) -> None:
        """To the terminal. What a script prints goes to its log."""
        self.assignment.said.append(message)

    def share_of(self, people: int) -> range:
        """Which of a simulation's people are this job's."""
        first = int(self.wildcards.first)
        return range(first, min(first + self.params.people, people))

    def write_rows(self, rows: list[dict[str, Any]]) -> None:
        """One job's share of a table."""
        Path(self.output.rows).write_text(json.dumps(rows), encoding="utf-8")
