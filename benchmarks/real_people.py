"""Laquitaine & Gardner's (2018) participants, from that study's data file."""

import yaml

import common
from movingdots.config import load_settings
from movingdots.data.sitting import Sitting
from movingdots.pipeline.study import load_study


def real_people(path: str) -> tuple[list[Sitting], list[str]]:
    """Their responses, and the models that their design supports."""
    config = yaml.safe_load((common.ROOT / "resources" / "laquitaine2018.yaml").read_bytes())
    study = load_study(load_settings(config | {"trials": path}))
    return list(map(study.responses, study.plan.included)), list(study.plan.models)
