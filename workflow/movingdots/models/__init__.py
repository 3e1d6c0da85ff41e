"""The models, by name. Any `Model` at the top level of a module listed here is one."""

from collections.abc import Iterable

from movingdots.config import Settings
from movingdots.errors import InputError
from movingdots.models import bayes, full, strategies
from movingdots.models.definition import Model

MODELS: dict[str, Model] = {
    model.name: model
    for module in (bayes, strategies, full)
    for model in vars(module).values()
    if isinstance(model, Model)
}


def available_models(settings: Settings) -> dict[str, Model]:
    """Every model that this config can name."""
    return MODELS


def models_named(names: Iterable[str], config_key: str) -> list[Model]:
    for name in names:
        if name not in MODELS:
            raise InputError(
                f"The config's {config_key!r} names {name!r}, which is no model. "
                f"The models are {', '.join(MODELS)}."
            )
    return [MODELS[name] for name in names]
