"""A job that works with one model, and is redone only when that model changes."""

from functools import cached_property

from base_job import BaseJob
from movingdots.data.sitting import Sitting
from movingdots.models import MODELS, available_models, constrained, models_named
from movingdots.models.definition import Model
from movingdots.models.parameters import SIGMA_M


def _parameter_names(model: Model) -> set[str]:
    """With those of the models within it, whose fits it starts from."""
    within = _parameter_names(model.contains.model) if model.contains else {SIGMA_M.name}
    return within | {parameter.name for parameter in model.parameters}


class ModelJob(BaseJob):
    def model_as_defined(self, name: str, config_key: str = "models") -> Model:
        """Without the config's `parameters`."""
        files = [] if name in MODELS else self.assignment.settings["model_files"]
        [model] = models_named([name], config_key, available_models({"model_files": files}))
        if model.source:
            self.assignment.read.add(("model_files", model.source.resolve().name))
        return model

    def model_named(self, name: str) -> Model:
        model = self.model_as_defined(name)
        self.assignment.read |= {("parameters", each) for each in _parameter_names(model)}
        return constrained(model, self.assignment.settings["parameters"])

    @cached_property
    def model(self) -> Model:
        return self.model_named(self.wildcards.model)

    @cached_property
    def sitting(self) -> Sitting:
        return Sitting.load(self.input.responses)

    @property
    def sitting_labels(self) -> dict[str, str]:
        return dict(zip(("participant", "visit"), self.wildcards.sitting.split("/"), strict=False))
