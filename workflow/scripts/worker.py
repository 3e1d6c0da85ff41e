"""Runs one script after another, as `rules/workers.py` asks."""

import ast
import gc
import json
import os
import resource
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from functools import cache
from pathlib import Path
from threading import Thread
from types import CodeType
from typing import Any

from base_job import ASSIGNMENT, Assignment
from movingdots.errors import InputError


def _end_with_snakemake() -> None:
    def wait() -> None:
        os.read(int(sys.argv[1]), 1)
        os._exit(1)

    Thread(target=wait, daemon=True).start()


@cache
def _prepared(script: str) -> CodeType:
    """Compiles a script and does its imports, which every later job then finds done."""
    tree = ast.parse(Path(script).read_bytes(), script)
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    gc.disable()
    try:
        exec(compile(ast.Module(list(imports), []), script, "exec"), {})
    finally:
        gc.freeze()  # spares the collector from walking the libraries' objects
        gc.enable()
    return compile(tree, script, "exec")


@contextmanager
def _printing_to(log: str) -> Iterator[None]:
    """Takes in what compiled libraries print, too."""
    terminal = os.dup(2)
    with Path(log).open("wb") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    try:
        yield
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        for stream in (1, 2):
            os.dup2(terminal, stream)
        os.close(terminal)


@contextmanager
def _settings_restored() -> Iterator[None]:
    """The global state that our scripts, or a user's model file, are likely to change."""
    with ExitStack() as stack:
        stack.enter_context(chdir(Path.cwd()))
        stack.enter_context(warnings.catch_warnings())  # or each would be given only once
        if numpy := sys.modules.get("numpy"):
            stack.enter_context(numpy.errstate())
        if matplotlib := sys.modules.get("matplotlib"):
            stack.enter_context(matplotlib.rc_context())
        yield


@contextmanager
def _cost_printed() -> Iterator[None]:
    """What a cluster has to be asked for."""
    wall, processor = time.perf_counter(), time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(
        f"Took {time.perf_counter() - wall:.3f} s, {time.process_time() - processor:.3f} s of CPU. "
        f"The worker has used up to {peak >> (20 if sys.platform == 'darwin' else 10)} MB."
    )


def _run(request: dict[str, Any]) -> dict[str, Any]:
    ASSIGNMENT.set(assignment := Assignment(**request["job"]))
    with _printing_to(request["log"]):
        try:
            code = _prepared(request["script"])
            with _settings_restored(), _cost_printed():
                exec(code, {"__name__": "__main__", "__file__": request["script"]})
        except InputError as error:
            print(f"Error: {error}", file=sys.stderr)
            return {"error": str(error), "refused": True}
        except Exception, SystemExit:
            traceback.print_exc()
            return {"error": traceback.format_exc()}
    return assignment.reply()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _end_with_snakemake()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for request in map(json.loads, requests):
        print(json.dumps(_run(request)), file=replies, flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()
