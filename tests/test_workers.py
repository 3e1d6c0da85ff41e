"""A script in a resident worker behaves as it would in a process of its own."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from helpers import ROOT
from workers import run_in_worker

PRELUDE = """
import os, sys, time, warnings
from base_job import BaseJob
job = BaseJob()
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "4")  # which a worker must overrule

    def run(name, code, **params):
        """Returns the reply, with the log."""
        script, log = tmp_path / f"{name}.py", tmp_path / f"{name}.log"
        script.write_text(PRELUDE + code)
        job = {"settings": {"seed": 1, "design": {}}, "folder": str(tmp_path), "params": params}
        return run_in_worker(script, str(log), job) | {"log": log.read_text()}

    return run


def test_jobs_share_a_process_but_not_their_params_or_warnings(run):
    code = "warnings.warn('odd'); print(job.params.text); job.say(os.getpid())"
    replies = [run("job", code, text=f"$(a) {number}") for number in range(3)]
    assert len({reply["said"][0] for reply in replies}) == 1
    for number, reply in enumerate(replies):
        assert f"$(a) {number}\n" in reply["log"]
        assert reply["log"].count("UserWarning") == 1


def test_a_job_reports_the_settings_that_it_read_and_has_one_thread(run):
    reply = run("job", "job.say([job.settings['seed'], os.environ['OPENBLAS_NUM_THREADS']])")
    assert reply["said"] == [[1, "1"]]
    assert reply["read"] == [["seed"]]


def test_a_job_leaves_the_next_its_folder_and_numpy_settings(run):
    code = "import numpy\njob.say([os.getpid(), os.getcwd(), numpy.geterr()])\n"
    first = run("first", code + "os.chdir(job.folder); numpy.seterr(all='raise')")
    assert "error" not in first
    assert run("second", code)["said"] == first["said"]


def test_an_error_fails_the_job_and_is_in_its_log(run):
    reply = run("bad", "1 / 0")
    assert "ZeroDivisionError" in reply["error"]
    assert "ZeroDivisionError" in reply["log"]


@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two workers")
def test_a_crash_fails_neither_a_job_beside_it_nor_the_next(run, tmp_path):
    started, release = tmp_path / "started", tmp_path / "release"
    waiting = """
open(job.params.started, "w").close()
while not os.path.exists(job.params.release):
    time.sleep(0.01)
job.say("done")
"""
    crashing = """
while not os.path.exists(job.params.started):
    time.sleep(0.01)
os._exit(3)
"""
    with ThreadPoolExecutor(1) as threads:
        beside = threads.submit(run, "beside", waiting, started=str(started), release=str(release))
        try:
            assert "status 3" in run("crash", crashing, started=str(started))["error"]
        finally:
            release.touch()
        assert beside.result()["said"] == ["done"]
    assert run("next", "job.say('done')")["said"] == ["done"]


def test_a_busy_worker_ends_when_its_run_is_killed(tmp_path):
    script, log = tmp_path / "busy.py", tmp_path / "busy.log"
    script.write_text(f"{PRELUDE}print('busy', flush=True)\nwhile time.process_time() < 30: pass")
    job = {"settings": {}, "folder": ""}
    code = f"import workers; workers.run_in_worker({str(script)!r}, {str(log)!r}, {job})"
    command = [sys.executable, "-c", code]
    with subprocess.Popen(command, cwd=ROOT / "workflow/rules", stderr=subprocess.PIPE) as parent:
        while not (log.exists() and log.read_text()):
            with suppress(subprocess.TimeoutExpired):
                pytest.fail(f"it ended with status {parent.wait(0.02)}")
        parent.kill()
        killed = time.monotonic()
        # Each worker holds this pipe open for as long as it lives.
        assert parent.stderr.read() == b""
        assert time.monotonic() - killed < 10
