import fcntl
import os
from pathlib import Path

import pytest
from hypothesis import settings

from helpers import ROOT, SMALL, snakemake
from movingdots.config import load_settings
from movingdots.simulation.cohort import simulate_cohort

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")
# For the processes that pytest starts. With a core each, more threads double their CPU time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"


@pytest.fixture(scope="session")
def outside_data():
    """Real data and reference values, which are not ours to distribute."""
    folder = Path(os.environ.get("MOVINGDOTS_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the outside data are absent; set MOVINGDOTS_TEST_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def simulated():
    """Six attentive people. Tests copy these tables before they change them."""
    simulation = load_settings({"simulation": {"participants": 6}})["simulation"]
    return simulate_cohort(simulation, seed=1)


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory):
    """The results folder of one whole run of `helpers.SMALL`. Tests copy it before they change it.

    MOVINGDOTS_TEST_RUN names a folder to keep it in, where only what changed is redone.
    """
    scratch = tmp_path_factory.getbasetemp()
    shared = scratch.parent if "PYTEST_XDIST_WORKER" in os.environ else scratch
    folder = Path(os.environ.get("MOVINGDOTS_TEST_RUN", shared / "a folder's $name")).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "turn").open("w") as turn:
        fcntl.lockf(turn, fcntl.LOCK_EX)
        if not (done := shared / "finished").exists():
            (folder / "printed.txt").write_text(snakemake(folder, SMALL))
            done.touch()
    return folder / "results" / SMALL["cohort"]
