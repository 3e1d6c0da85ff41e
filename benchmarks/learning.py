"""How often the tests of learning are significant in simulated cohorts that learn nothing."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import common
from movingdots.analysis.temporal import temporal_tables
from movingdots.config import load_settings
from movingdots.pipeline.study import load_study
from movingdots.simulation.cohort import simulate_cohort


def one_cohort(number: int, seed: int) -> list[dict[str, Any]]:
    naive = load_settings({"simulation": {"learning_trials": None}})
    with TemporaryDirectory() as folder:
        path = Path(folder, "trials.csv")
        simulate_cohort(naive["simulation"], seed + number).trials.to_csv(path, index=False)
        study = load_study(load_settings({"cohort": "naive", "trials": str(path)}))
    # Only the end of the run is tested, so one step will do.
    tables = temporal_tables(study, naive["measures"] | {"temporal_step": 567})
    tests = pd.concat(
        [tables.temporal.query("measure != 'p_rel'").assign(condition="pooled"), tables.learning]
    )
    rows = [{"test": f"{t.measure}, {t.condition}", "p": t.p} for t in tests.itertuples()]
    return [*rows, {"test": "the report's claim of learning", "p": tables.learning["p_holm"].min()}]


if __name__ == "__main__":
    chosen = common.options(__doc__, cohorts=200, seed=2018)
    found = pd.DataFrame(
        common.on_all_cores(partial(one_cohort, seed=chosen.seed), range(chosen.cohorts))
    )
    print(f"Share of {chosen.cohorts} simulated cohorts with p < 0.05:")
    print((found["p"] < 0.05).groupby(found["test"], sort=False).mean().to_string())
