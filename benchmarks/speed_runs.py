"""Whole runs, timed from outside as a user would, each in an empty folder."""

import json
import os
import re
import subprocess
import sys
import time
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import yaml

import common
import speed_cohorts

Row = dict[str, Any]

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
marks = {}
def timed(name, call, *arguments, **options):
    start = time.perf_counter()
    result = call(*arguments, **options)
    marks[f"notebook: {name}"] = time.perf_counter() - start
    return result
md = timed("import", __import__, "movingdots.notebook")
study = timed("read", md.read, "cohort.yaml")
sitting = study.responses(*study.plan.sittings[0])
fit = timed("fit", md.fit, "BAYES", sitting)
timed("simulate", md.simulate, "BAYES", fit.parameters, like=sitting)
timed("plot", lambda: md.plot(sitting, fit).savefig("plot.png"))
print(json.dumps(marks))
"""
_COMMAND = ("-c", "from movingdots.cli import main; main()")
_STAGES = "pool|trait_effects|measures|fit_quality|participant_pages|predict|check_model"
"""How the rules of pooling, measures, pages and predictions begin."""


class Timed(NamedTuple):
    seconds: float
    cpu: float
    peak_mb: float
    """Of the largest single process."""
    printed: str

    @property
    def jobs(self) -> int:
        return int(re.findall(r"of (\d+) steps", self.printed)[-1]) - 1  # but the target

    def against(self, other: Timed, work: str, target: float | None = None) -> Row:
        return {
            "work": work,
            "seconds": self.seconds,
            "baseline": other.seconds,
            "ratio": self.seconds / other.seconds,
            "target": target,
            "CPU s": self.cpu,
            "baseline's": other.cpu,
            "peak MB": self.peak_mb,
        }


def _python(folder: Path, *arguments: str) -> Timed:
    folder.mkdir(exist_ok=True)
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
    return Timed(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, printed)


def _snakemake(folder: Path, *arguments: str) -> Timed:
    options = ["--snakefile", str(common.ROOT / "Snakefile"), "--cores", "8"]
    return _python(folder, "-m", "snakemake", *arguments, *options)


def _configure(folder: Path, config: dict[str, Any]) -> None:
    folder.mkdir(exist_ok=True)
    (folder / "cohort.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")


def _costs(folder: Path) -> pd.DataFrame:
    """Each rule's seconds, from the last line of its jobs' logs."""
    [logs] = folder.glob("results/*/logs")
    jobs = [
        (Path(log.relative_to(logs).parts[0]).stem, *map(float, seconds))
        for log in logs.rglob("*.log")
        for seconds in re.findall(r"Took (\S+) s, (\S+) s of CPU", log.read_text(encoding="utf-8"))
    ]
    table = pd.DataFrame(jobs, columns=["rule", "wall", "cpu"])
    return table.groupby(table["rule"].replace("^figure_.*", "figures", regex=True))[
        ["wall", "cpu"]
    ].sum()


class Runs:
    def __init__(self, scratch: Path, seed: int, laquitaine: str) -> None:
        self.scratch, self.seed, self.laquitaine = scratch, seed, laquitaine
        self._costs: dict[str, pd.DataFrame] = {}

    def _run(self, name: str, config: dict[str, Any], *targets: str) -> Timed:
        _configure(folder := self.scratch / name, config)
        timed = _snakemake(folder, *targets, "--configfile", "cohort.yaml")
        self._costs[name] = _costs(folder)
        return timed

    def _bare(self, jobs: int) -> Timed:
        (folder := self.scratch / f"bare{jobs}").mkdir()
        (folder / "Snakefile").write_text(_BARE.format(jobs=jobs, python=sys.executable))
        profile = str(common.ROOT / "profiles" / "default")
        return _python(folder, "-m", "snakemake", "--cores", "8", "--workflow-profile", profile)

    @cached_property
    def _full(self) -> Timed:
        return self._run("default", {"cohort": "simulated"})

    def default(self) -> list[Row]:
        jobs = self._full.jobs
        return [self._full.against(self._bare(jobs), f"the default run, of {jobs} jobs", 1.75)]

    def reruns(self) -> list[Row]:
        full, folder = self._full, self.scratch / "default"
        person = min(folder.glob("results/*/fits/*"))
        fits = [str(path.relative_to(folder)) for path in person.iterdir()]
        return [
            _snakemake(folder).against(full, "nothing to do"),
            _snakemake(folder, *fits, "--force").against(full, "one participant's fits"),
        ]

    def five(self) -> list[Row]:
        folder = self.scratch / "five"
        _configure(folder, speed_cohorts.plain(folder, self.seed, 5))
        timed = _python(folder, *_COMMAND, "run")
        self._costs["five"] = _costs(folder)
        return [timed.against(self._full, "five people without recovery", 0.1)]

    def study(self) -> list[Row]:
        config = {
            "cohort": "study",
            "trials": str(Path(self.laquitaine).resolve()),
            "design": {"frequent_directions": [0], "burn_in": 0, "deadline": None},
            "models": ["BAYES", "SAMPLE", "SWITCH"],
            "parameters": {
                "theta_exp": {"fixed": 0},
                "sigma_sens": {"by": "coherence"},
                "sigma_exp": {"by": "prior_std", "bounds": [1, 2000]},
            },
        }
        timed = self._run("study", config, "results/study/tables/fits.csv")
        fits = len(list(self.scratch.glob("study/results/study/fits/*/*.json")))
        return [timed.against(self._bare(fits), f"{fits} fits", 1)]

    def large(self) -> list[Row]:
        config = speed_cohorts.plain(self.scratch / "large", self.seed, 900)
        timed = self._run("large", config | {"models": ["BAYES"]})
        seconds = self._costs["large"]["wall"]
        stages, fits = seconds[seconds.index.str.match(_STAGES)].sum(), seconds["fit"]
        return [
            {
                "work": "900 people: pooling, measures, pages and predictions",
                "seconds": stages,
                "baseline": fits,
                "ratio": stages / fits,
                "target": 0.75,
                "whole run": timed.seconds,
                "peak MB": timed.peak_mb,
            }
        ]

    def _every_feature(self, name: str, sizes: dict[str, int]) -> pd.Series[float]:
        folder = self.scratch / name
        run = self._run(name, speed_cohorts.with_every_feature(folder, self.seed, **sizes))
        check, notebook = _python(folder, *_COMMAND, "check"), _python(folder, "-c", _NOTEBOOK)
        return pd.Series(
            {
                "the whole run": run.seconds,
                "movingdots check": check.seconds,
                "movingdots run, with nothing to do": _python(folder, *_COMMAND, "run").seconds,
                **json.loads(notebook.printed.splitlines()[-1]),
                "peak MB": max(run.peak_mb, check.peak_mb, notebook.peak_mb),
            }
        )

    def wide(self, larger: list[str]) -> pd.DataFrame:
        sizes = speed_cohorts.SIZES
        table = self._every_feature("usual", sizes).to_frame("usual")
        for name in larger:
            timed = self._every_feature(name, sizes | {name: 10 * sizes[name]})
            table[f"10 × {name}"] = (timed / table["usual"]).mask(timed.index == "peak MB", timed)
        return table

    def by_rule(self) -> pd.DataFrame:
        return pd.DataFrame({name: costs["cpu"] for name, costs in self._costs.items()})
