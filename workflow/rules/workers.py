"""Hands scripts to Python processes that outlive them, since imports take longer than most jobs.

`scripts/worker.py` is the other end. Requests and replies are lines of JSON, so that a
worker can be another Python than Snakemake's, such as a conda environment's.
"""

import atexit
import json
import os
import subprocess
import sys
from collections import defaultdict
from itertools import chain
from pathlib import Path
from threading import Semaphore
from typing import Any

SCRIPTS = Path(__file__).resolve().parents[1] / "scripts"
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_ENVIRONMENT = dict.fromkeys(_THREADS, "1") | {
    "PYTHONPATH": str(SCRIPTS.parent),
    "PYTHONDONTWRITEBYTECODE": "",
    "MPLBACKEND": "agg",
    # Or glibc hands each freed array back to the system, which then faults it in again.
    "MALLOC_TOP_PAD_": str(2**25),
}
# Nothing is written to this pipe. It closes when this process ends, however that happens,
# and the workers then end too.
_LIFELINE, _HELD_OPEN = os.pipe()
_VISIBLE = os.process_cpu_count() or 1
# More workers than processors would only slow each other down. SLURM may grant fewer than we see.
_PROCESSORS = Semaphore(min(_VISIBLE, int(os.environ.get("SLURM_CPUS_ON_NODE") or _VISIBLE)))
_IDLE: dict[str, list[subprocess.Popen[str]]] = defaultdict(list)


def _start(python: str) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [python, SCRIPTS / "worker.py", str(_LIFELINE)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | _ENVIRONMENT,
        pass_fds=[_LIFELINE],
        text=True,
    )


@atexit.register
def _dismiss() -> None:
    for worker in chain.from_iterable(_IDLE.values()):
        worker.communicate()


def run_in_worker(
    script: Path, log: str, job: dict[str, Any], python: str = sys.executable
) -> dict[str, Any]:
    """Returns the worker's reply, which has "error" if the script failed."""
    request = json.dumps({"script": str(script), "log": log, "job": job})
    with _PROCESSORS:
        try:
            worker = _IDLE[python].pop()
        except IndexError:
            worker = _start(python)
        assert worker.stdin and worker.stdout
        print(request, file=worker.stdin, flush=True)
        if line := worker.stdout.readline():
            _IDLE[python].append(worker)
            return json.loads(line)
        worker.communicate()
        return {"error": f"Its process ended with status {worker.returncode}."}
