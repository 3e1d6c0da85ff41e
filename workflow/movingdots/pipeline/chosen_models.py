"""Which models a cohort's data are fitted to, and why the others that were asked for are not."""

from typing import NamedTuple

from movingdots.analysis.outcomes import MEASURES
from movingdots.config import Settings
from movingdots.data.sitting import Design
from movingdots.errors import InputError
from movingdots.models import available_models, models_named, reference_model, wanted_models
from movingdots.models.definition import Model


class ChosenModels(NamedTuple):
    available: dict[str, Model]
    fitted: dict[str, Model]
    unsupported: dict[str, str]
    """Those that the config asks for in vain, each with the reason."""
    reference: Model
    pooled: Model
    recovered: list[str]

    @property
    def _reference_first(self) -> list[Model]:
        return sorted(self.fitted.values(), key=lambda model: model is not self.reference)

    @property
    def families(self) -> dict[str, list[str]]:
        """Those that are fitted to the same trials, under the name of the first."""
        by_trials: dict[bool, list[str]] = {}
        for model in self._reference_first:
            by_trials.setdefault(model.detects, []).append(model.name)
        return {names[0]: names for names in by_trials.values()}

    def with_prior(self, learned: bool = False) -> list[str]:
        return [m.name for m in self._reference_first if m.prior and (m.looks_back or not learned)]

    def contained(self, design: Design) -> dict[str, str | None]:
        """Each model to fit, with the smaller one whose fit it starts from."""
        smaller_of: dict[str, str | None] = {}
        for model in (queue := list(self.fitted.values())):
            smaller = model.contained(design)
            smaller_of[model.name] = smaller.name if smaller else None
            queue += [smaller] if smaller else []
        return smaller_of


def choose_models(settings: Settings, design: Design, why_no_detection: str | None) -> ChosenModels:
    available, wanted = available_models(settings), wanted_models(settings, design)
    unsupported = {
        model.name: reason
        for model in wanted
        if (reason := model.unsupported(design) or (model.detects and why_no_detection))
    }
    fitted = {model.name: model for model in wanted if model.name not in unsupported}
    if not fitted:
        others = [n for n, m in available.items() if not m.detects and not m.unsupported(design)]
        raise InputError(
            f"The config's 'models' cannot be fitted; for {wanted[0].name}, "
            f"{unsupported[wanted[0].name]}. These can: {', '.join(others)}."
        )
    reference = reference_model(settings, list(fitted))
    if taken := [each.name for each in fitted[reference].parameters if each.name in MEASURES]:
        raise InputError(
            f"{fitted[reference].source}: {reference}'s {taken[0]!r} is also the name of a "
            "behavioural measure, with which it shares tables. Rename it."
        )
    [pooled] = models_named([settings["pooling"]["model"] or reference], "pooling.model", available)
    recovered = models_named(settings["recovery"]["models"], "recovery.models", available)
    return ChosenModels(
        available, fitted, unsupported, fitted[reference], pooled, [m.name for m in recovered]
    )
