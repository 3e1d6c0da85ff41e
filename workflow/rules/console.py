"""What a run prints."""

import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from movingdots.errors import InputError

_SECONDS_BETWEEN_UPDATES = 5
_EVENTS_OF_EACH_JOB = {"job_info", "group_info", "job_started", "job_finished"}
_CHATTER = (
    "Select jobs",
    "Execute ",
    "Activating conda",
    "DAG of jobs will",
    "Updating checkpoint",
)


@contextmanager
def stop_on_input_error() -> Iterator[None]:
    """Ends the run with the message alone, where Snakemake would add a traceback."""
    try:
        yield
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        # Snakemake catches SystemExit too. No job is running at any call of this.
        os._exit(1)


class _Progress(logging.Filter):
    """Passes a progress line every few seconds, and anything out of the ordinary."""

    def __init__(self) -> None:
        super().__init__()
        self._last_update = time.monotonic()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno > logging.INFO:
            return True
        event = str(getattr(record, "event", "")).rpartition(".")[2].lower()
        if event != "progress":
            return event not in _EVENTS_OF_EACH_JOB and not str(record.msg).startswith(_CHATTER)
        now, finished = time.monotonic(), vars(record)["done"] == vars(record)["total"]
        if not finished and now - self._last_update < _SECONDS_BETWEEN_UPDATES:
            return False
        self._last_update = now
        return True


def quieten(logger: logging.Logger, keep_commands: bool) -> None:
    """Only the terminal is affected: Snakemake's log file still lists every job."""
    for handler in logger.handlers:
        if not keep_commands and not isinstance(handler, logging.FileHandler):
            handler.addFilter(_Progress())
