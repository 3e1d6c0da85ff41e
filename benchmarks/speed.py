"""Times whole runs, each against a baseline from the same call. Use a quiet machine.

The rows are: default, against as many jobs that only import NumPy; reruns and five, against
the default run; study, the 36 fits of Laquitaine & Gardner's people, from the table that
--laquitaine names; large, the stages for 900 people against their fits; and people, trials,
visits and levels, each at ten times a cohort that uses every feature. speed_fits.py times
single fits, and tests/slurm.sh a cluster.
"""

from pathlib import Path
from tempfile import mkdtemp

import pandas as pd

import common
from speed_cohorts import SIZES
from speed_runs import Runs


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.round(2).to_string(na_rep='')}", flush=True)


if __name__ == "__main__":
    ratios = ["default", "reruns", "five", "study", "large"]
    chosen = common.options(
        __doc__, rows=",".join([*ratios, *SIZES]), laquitaine="", seed=2018, folder=""
    )
    rows = chosen.rows.split(",")
    if unknown := set(rows) - {*ratios, *SIZES}:
        raise SystemExit(f"There is no row {unknown.pop()!r}.")
    if "study" in rows and not chosen.laquitaine:
        raise SystemExit("The row 'study' needs --laquitaine.")
    runs = Runs(Path(mkdtemp(dir=chosen.folder or None)), chosen.seed, chosen.laquitaine)
    print(f"The runs are kept in {runs.scratch}")
    for row in ratios:
        if row in rows:
            show(row, pd.DataFrame(getattr(runs, row)()).set_index("work"))
    if larger := [name for name in SIZES if name in rows]:
        show("Wall seconds at the usual size, and how many times as long", runs.wide(larger))
    show("Seconds of CPU in each rule's scripts, without imports", runs.by_rule())
