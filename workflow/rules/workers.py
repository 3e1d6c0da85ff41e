"""Runs short scripts in Python processes that outlive them.

Starting Python and importing NumPy takes longer than most fits.
"""

import os
import runpy
import sys
import traceback
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr
from pathlib import Path

# As Snakemake sets for a one-core `shell` job, or each worker would start a thread a core.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# Each of these threads keeps one worker, so a crash fails one job alone. More workers than
# processors would only slow each other down.
_KEEPERS = ThreadPoolExecutor(os.cpu_count())


def _run(command: list[str], log: str) -> bool:
    sys.argv = command
    # Python gives a warning only once, unless its record is reset for each job.
    with (
        Path(log).open("w", encoding="utf-8") as file,
        redirect_stderr(file),
        warnings.catch_warnings(),
    ):
        try:
            runpy.run_path(command[0])
        except Exception:
            traceback.print_exc()
            return False
    return True


def _hand_over(command: list[str], log: str, environment: dict[str, str]) -> bool:
    from loky import get_reusable_executor  # absent where conda supplies the jobs' libraries

    worker = get_reusable_executor(max_workers=1, env=_ONE_THREAD | environment)
    return worker.submit(_run, command, log).result()


def run_in_worker(command: list[str], log: str, environment: dict[str, str]) -> None:
    """Like `python COMMAND 2> LOG`."""
    if not _KEEPERS.submit(_hand_over, command, log, environment).result():
        raise RuntimeError(f"{Path(command[0]).name} failed. Its log is {log}")
