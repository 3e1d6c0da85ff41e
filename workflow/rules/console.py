"""What a run prints."""

import logging
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from movingdots.errors import InputError

_SECONDS_BETWEEN_UPDATES = 5


def say(message: str) -> None:
    with suppress(BrokenPipeError):  # a run goes on after `head` has seen enough
        os.write(sys.stderr.fileno(), f"{message}\n".encode(errors="backslashreplace"))


def end_when_unread(end: bool) -> None:
    """Whether to end quietly once `head` has seen enough, as a listing should."""
    with suppress(ValueError):  # only the main thread can choose
        signal.signal(signal.SIGPIPE, signal.SIG_DFL if end else signal.SIG_IGN)


def refuse(message: str) -> NoReturn:
    """Ends the run with the message alone, where Snakemake would add a traceback."""
    say(f"Error: {message}")
    os._exit(1)  # Snakemake catches SystemExit too


@contextmanager
def stop_on_input_error() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        refuse(str(error))


class Progress(logging.Handler):
    """Prints the count of finished jobs every few seconds."""

    def __init__(self) -> None:
        super().__init__()
        self._last_update = time.monotonic()

    def emit(self, record: logging.LogRecord) -> None:
        done, total, now = vars(record).get("done"), vars(record).get("total"), time.monotonic()
        if done and (done == total or now - self._last_update > _SECONDS_BETWEEN_UPDATES):
            say(f"{done} of {total} steps done")
            self._last_update = now
