"""The science: priors, encodings and readouts, and the models that are made of them.

Any `Model` at the top level of a module listed here is a built-in one.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from movingdots.data.sitting import Design
from movingdots.errors import InputError
from movingdots.models import bayes, full, rivals, strategies
from movingdots.models.definition import Model
from movingdots.models.expansion import free_parameters, parameter_named, slots
from movingdots.models.files import models_in

__all__ = [
    "MODELS",
    "available_models",
    "constrained",
    "free_parameters",
    "models_named",
    "parameter_named",
    "reference_model",
    "wanted_models",
]

MODELS: dict[str, Model] = {
    model.name: model
    for module in (bayes, strategies, full, rivals)
    for model in vars(module).values()
    if isinstance(model, Model)
}


def constrained(model: Model, parameters: Mapping[str, Mapping[str, Any]]) -> Model:
    """The model, and those within it, under the config's `parameters`."""
    if not parameters:
        return model
    nesting = model.contains
    if nesting:
        nesting = nesting._replace(model=constrained(nesting.model, parameters))
    return replace(model, constraints=parameters, contains=nesting)


def available_models(settings: Mapping[str, Any]) -> dict[str, Model]:
    """Every model that this config can name, under its `parameters`."""
    models = dict(MODELS)
    for model in [each for file in settings.get("model_files", ()) for each in models_in(file)]:
        # Some file systems do not tell letter cases apart.
        if twin := next((m for m in models.values() if m.name.lower() == model.name.lower()), None):
            raise InputError(
                f"{model.source}: the name {model.name} is taken by a model of "
                f"{twin.source or 'movingdots'}. Rename yours."
            )
        models[model.name] = model
    return {name: constrained(m, settings.get("parameters", {})) for name, m in models.items()}


def models_named(
    names: Iterable[str], config_key: str, models: Mapping[str, Model] = MODELS
) -> list[Model]:
    for name in names:
        if name not in models:
            raise InputError(
                f"The config's {config_key!r} names {name!r}, which is no model. "
                f"The models are {', '.join(models)}."
            )
    return [models[name] for name in names]


def _check_entries(models: list[Model], entries: Iterable[str], design: Design) -> None:
    every = [s for m in models if not m.unsupported(design) for s in slots(m, design, False)]
    for entry in entries:
        if every and not any(entry in slot.entries for slot in every):
            known = ", ".join(dict.fromkeys(slot.parameter.name for slot in every))
            raise InputError(
                f"The config's 'parameters' names {entry!r}, which no fitted model has. "
                f"Their parameters are {known}."
            )


def wanted_models(settings: Mapping[str, Any], design: Design) -> list[Model]:
    """The config's `models`, built-in ones first. The design may not support them all."""
    models, names = available_models(settings), settings["models"]
    if names == "all":
        names = list(models)
    elif names is None and design.frequent:
        names = [name for name, model in models.items() if model.in_paper]
    elif names is None:
        names = [rivals.NO_PRIOR.name, *(name for name, model in models.items() if model.source)]
    named = models_named(names, "models", models)
    wanted = [model for model in models.values() if model in named]
    _check_entries(wanted, settings["parameters"], design)
    return wanted


def reference_model(settings: Mapping[str, Any], fitted: list[str]) -> str:
    """The one whose parameters meet traits, groups, pooling and the figures."""
    if chosen := settings["reference_model"]:
        if chosen not in fitted:
            raise InputError(
                f"The config's 'reference_model' is {chosen!r}, which is not fitted. "
                f"Choose one of {', '.join(fitted)}."
            )
        return str(chosen)
    listed = settings["models"] if isinstance(settings["models"], list) else []
    return next(name for name in (bayes.BAYES.name, *listed, *fitted) if name in fitted)
