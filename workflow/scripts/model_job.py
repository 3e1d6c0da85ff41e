"""A job that works with one model, and is redone only when that model changes."""

from functools import cached_property

from base_job import BaseJob
from movingdots.data.sitting import Sitting
from movingdots.models import available_models
from movingdots.models.definition import Model


class ModelJob(BaseJob):
    def model_named(self, name: str) -> Model:
        return available_models(self.settings)[name]

    @cached_property
    def model(self) -> Model:
        return self.model_named(self.wildcards.model)

    @cached_property
    def sitting(self) -> Sitting:
        return Sitting.load(self.input.responses)

    @property
    def sitting_labels(self) -> dict[str, str]:
        return dict(zip(("participant", "visit"), self.wildcards.sitting.split("/"), strict=False))
