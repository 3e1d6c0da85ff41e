"""Whole runs, timed from outside as a user would, each in an empty folder."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import yaml

import common
import speed_cohorts

# It is scheduled as the workflow is: with no rate limit, and by the same profile.
_BARE = """
onstart:
    workflow.scheduler.job_rate_limiter = None
rule all:
    input: expand("done/{{job}}", job=range({jobs}))
rule start:
    output: "done/{{job}}"
    shell: "{python} -c 'import numpy' > {{output}}"
"""
_NOTEBOOK = """
import json, time
marks = [time.perf_counter()]
from movingdots import notebook
def mark(result):
    marks.append(time.perf_counter())
    return result
mark(None)
study = mark(notebook.read("cohort.yaml"))
responses = study.responses(study.plan.included[0])
found = mark(notebook.fit("BAYES", responses))
mark(notebook.simulate("BAYES", found.parameters, found.sigma_m, 0, len(responses.direction)))
mark(notebook.plot(responses, found).savefig("plot.png"))
print(json.dumps([after - before for before, after in zip(marks, marks[1:])]))
"""


class Timed(NamedTuple):
    seconds: float
    peak_mb: float
    """Of the largest single process."""
    printed: str


def _python(folder: Path, *arguments: str) -> Timed:
    folder.mkdir(parents=True, exist_ok=True)
    environment = os.environ | {"PYTHONPATH": str(common.ROOT / "workflow")}
    with (folder / "printed.txt").open("w+", encoding="utf-8") as log:
        start = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, *arguments], cwd=folder, env=environment, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        printed = log.read()
    if status:
        raise RuntimeError(printed)
    print(f"{folder.name}: {seconds:.1f} s, {usage.ru_maxrss // 1024} MB", file=sys.stderr)
    return Timed(seconds, usage.ru_maxrss / 1024, printed)


def _snakemake(folder: Path, *arguments: str, cores: int = 8) -> Timed:
    options = ["--snakefile", str(common.ROOT / "Snakefile"), "--cores", str(cores)]
    return _python(folder, "-m", "snakemake", *options, *arguments)


def _configured(folder: Path, config: dict[str, Any], cores: int = 8) -> Timed:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "cohort.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
    return _snakemake(folder, "--configfile", "cohort.yaml", cores=cores)


def _bare(folder: Path, jobs: int) -> Timed:
    folder.mkdir()
    (folder / "Snakefile").write_text(_BARE.format(jobs=jobs, python=sys.executable))
    profile = str(common.ROOT / "profiles" / "default")
    return _python(folder, "-m", "snakemake", "--cores", "8", "--workflow-profile", profile)


def run_ratios(scratch: Path, parts: set[str], seed: int) -> pd.DataFrame:
    """Against the full default run."""
    default = scratch / "default"
    full = _snakemake(default)
    jobs = int(re.findall(r"of (\d+) steps", full.printed)[-1]) - 1
    fits = list(map(str, sorted(min(default.glob("results/*/fits/*")).iterdir())))
    fits = [os.path.relpath(path, default) for path in fits]
    runs = {"the full default run": full}
    if "runs" in parts:
        runs[f"{jobs} jobs that only import NumPy"] = _bare(scratch / "bare", jobs)
        runs["nothing to do"] = _snakemake(default)
        runs["one participant's fits, and all that follows"] = _snakemake(
            default, "--forcerun", *fits
        )
        runs["one participant's fits"] = _snakemake(default, "--force", *fits)
    if "trials" in parts:
        config = speed_cohorts.long_sessions(scratch / "trials", 91, 10, seed)
        runs["ten times the trials"] = _configured(scratch / "trials", config)
    if "participants" in parts:
        config = {"simulation": {"participants": 910}}
        runs["ten times the participants"] = _configured(scratch / "participants", config)
    table = pd.DataFrame(runs.values(), list(runs)).drop(columns="printed")
    return table.assign(over_the_full_run=table["seconds"] / full.seconds)


def _seconds_by_rule(folder: Path) -> "pd.Series[float]":
    records = [
        json.loads(path.read_bytes())
        for path in (folder / ".snakemake" / "metadata").rglob("*")
        if path.is_file()
    ]
    jobs = pd.DataFrame(records).groupby(["rule", "job_hash"])
    seconds = jobs["endtime"].max() - jobs["starttime"].min()
    return seconds.groupby("rule").mean().add_prefix("a job of ")


def wide_timings(scratch: Path, seed: int) -> pd.DataFrame:
    """Seconds for every rule, command and notebook call, on cohorts of unusual shapes."""
    columns = {}
    for number, (name, write) in enumerate(speed_cohorts.UNUSUAL.items()):
        folder = scratch / f"wide{number}"
        # Recovery reads no data, so it is the same for every cohort.
        run = _configured(
            folder, write(folder, seed) | {"recovery": {"models": []}}, os.cpu_count() or 1
        )
        command = ["-c", "from movingdots.cli import main; main()"]
        calls = json.loads(_python(folder, "-c", _NOTEBOOK).printed)
        names = ("import", "read", "fit", "simulate", "plot")
        columns[name] = {
            "the whole run": run.seconds,
            "its largest process, MB": run.peak_mb,
            "movingdots init": _python(folder, *command, "init", "example").seconds,
            "movingdots check": _python(folder, *command, "check").seconds,
            "movingdots run, nothing to do": _python(folder, *command, "run").seconds,
            **{f"notebook {call}": seconds for call, seconds in zip(names, calls, strict=True)},
            **_seconds_by_rule(folder),
        }
    return pd.DataFrame(columns)
