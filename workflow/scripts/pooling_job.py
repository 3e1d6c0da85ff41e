"""A job that takes part in pooling."""

import pickle
from functools import cached_property
from pathlib import Path
from typing import Any

from model_job import ModelJob
from movingdots.data.sitting import Key, Sitting
from movingdots.fitting.result import Fit
from movingdots.models.definition import Model
from movingdots.pooling.evidence import Evidence
from movingdots.pooling.pool import Aim
from movingdots.pooling.sample import Sample


def load(path: str) -> Any:
    return pickle.loads(Path(path).read_bytes())


def save(value: object, path: str) -> None:
    Path(path).write_bytes(pickle.dumps(value))


class PoolingJob(ModelJob):
    @cached_property
    def aim(self) -> Aim:
        return load(self.input.aim)

    @cached_property
    def samples(self) -> dict[Key, Sample]:
        return {key: each for path in self.input.samples for key, each in load(path).items()}

    @cached_property
    def model(self) -> Model:
        return self.model_named(self.params.model)

    @cached_property
    def _places(self) -> dict[Key, int]:
        """Of each sitting among the inputs."""
        folders = (Path(path).parent.relative_to(self.folder / "fits") for path in self.input.fits)
        return {folder.parts: place for place, folder in enumerate(folders)}

    @cached_property
    def plain(self) -> dict[Key, Fit]:
        """The fits that were not skipped."""
        fits = {key: Fit.load(self.input.fits[place]) for key, place in self._places.items()}
        return {key: fit for key, fit in fits.items() if not fit.skipped}

    def evidence_of(self, key: Key, aim: Aim) -> Evidence:
        sitting = Sitting.load(self.input.responses[self._places[key]])
        return Evidence(self.model, sitting, self.plain[key], aim.scale, aim.motor_measured)
