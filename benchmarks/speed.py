"""Measures speed against baselines, in one run. Install benchmarks/requirements.txt first.

The parts are: fits, against the paper's recipe, a grid and PyBADS; runs, against bare jobs;
trials and participants, at ten times the default; and wide, on cohorts of unusual shapes.
--laquitaine names that study's data file, to time fits on real people too.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import common
from speed_fits import fit_ratios
from speed_runs import run_ratios, wide_timings


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.round(3).to_string()}", flush=True)


if __name__ == "__main__":
    chosen = common.options(
        __doc__, parts="fits,runs,trials,participants,wide", laquitaine="", seed=2018
    )
    parts = set(chosen.parts.split(","))
    with TemporaryDirectory() as scratch:
        if "fits" in parts:
            show("CPU seconds for one fit", fit_ratios(chosen.laquitaine, chosen.seed))
        if parts & {"runs", "trials", "participants"}:
            show("Runs on simulated cohorts", run_ratios(Path(scratch), parts, chosen.seed))
        if "wide" in parts:
            show("Seconds on simulated cohorts", wide_timings(Path(scratch), chosen.seed))
