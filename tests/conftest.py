import os
from pathlib import Path

import pytest
from hypothesis import settings

from helpers import ROOT
from movingdots.config import load_settings
from movingdots.simulation.cohort import simulate_cohort

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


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
