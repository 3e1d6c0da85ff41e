"""A script in a long-lived worker behaves as it would in a process of its own."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from workers import run_in_worker


@pytest.fixture
def run(tmp_path):
    def run(name, code, *arguments):
        """Returns the log."""
        script, log = tmp_path / f"{name}.py", tmp_path / f"{name}.log"
        script.write_text(f"import os, sys, time, warnings\n{code}")
        run_in_worker([str(script), *arguments], str(log), {"SETTING": "on"})
        return log.read_text()

    return run


def test_jobs_share_a_process_but_not_their_arguments_or_warnings(run):
    code = "warnings.warn('odd'); print(sys.argv[1:], os.getpid(), file=sys.stderr)"
    logs = [run("job", code, "$(a) b", str(number)) for number in range(os.cpu_count() + 1)]
    assert len({log.split()[-1] for log in logs}) < len(logs)
    for number, log in enumerate(logs):
        assert f"['$(a) b', '{number}']" in log
        assert log.count("UserWarning") == 1


def test_a_worker_has_the_environment_and_one_thread(run):
    code = "print(os.environ['SETTING'], os.environ['OPENBLAS_NUM_THREADS'], file=sys.stderr)"
    assert run("job", code) == "on 1\n"


def test_an_error_fails_the_job_and_is_in_its_log(run, tmp_path):
    with pytest.raises(RuntimeError, match=r"bad\.log"):
        run("bad", "1 / 0")
    assert "ZeroDivisionError" in (tmp_path / "bad.log").read_text()


@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two workers")
def test_a_crash_fails_neither_a_job_beside_it_nor_the_next(run, tmp_path):
    started, release = tmp_path / "started", tmp_path / "release"
    waiting = """
open(sys.argv[1], "w").close()
while not os.path.exists(sys.argv[2]):
    time.sleep(0.01)
print("done", file=sys.stderr)
"""
    crashing = """
while not os.path.exists(sys.argv[1]):
    time.sleep(0.01)
os._exit(1)
"""
    with ThreadPoolExecutor(1) as threads:
        beside = threads.submit(run, "beside", waiting, str(started), str(release))
        try:
            with pytest.raises(RuntimeError, match="terminated"):
                run("crash", crashing, str(started))
        finally:
            release.touch()
        assert beside.result() == "done\n"
    assert run("next", "print('done', file=sys.stderr)") == "done\n"
