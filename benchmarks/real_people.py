"""Laquitaine & Gardner's (2018) participants, from that study's data file."""

import yaml

import common
from movingdots.config import load_settings
from movingdots.data.sitting import Sitting
from movingdots.pipeline.study import load_study


def real_people(path: str, config: str = "laquitaine2018") -> list[Sitting]:
    """As one of the shipped configs reads them."""
    settings = yaml.safe_load((common.ROOT / "resources" / f"{config}.yaml").read_bytes())
    return list(load_study(load_settings(settings | {"trials": path})).sittings.values())
