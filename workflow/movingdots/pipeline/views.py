"""Saves each sitting as each model sees it, so that only a change which it can see refits it."""

import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from movingdots.data.sitting import Design, Sitting
from movingdots.models import available_models
from movingdots.models.definition import Model
from movingdots.models.expansion import slots
from movingdots.pipeline import fingerprint
from movingdots.pipeline.study import Study


class _View(NamedTuple):
    by: tuple[str, ...]
    """The columns that give a parameter its levels."""
    any_column: bool
    """A user's model may read the others too."""

    @property
    def name(self) -> str:
        return fingerprint.of_bytes(json.dumps(self).encode())[:8]

    def of(self, sitting: Sitting) -> Sitting:
        design, columns = sitting.design, sitting.columns
        return replace(
            sitting,
            design=replace(design, levels={column: design.levels[column] for column in self.by}),
            columns={name: columns[name] for name in columns if self.any_column or name in self.by},
        )


def _view(model: Model, design: Design) -> _View:
    by = {slot.column for slot in slots(model, design, motor_known=False) if slot.column}
    if smaller := model.contained(design):
        by |= set(_view(smaller, design).by)
    return _View(tuple(sorted(by)), bool(model.source))


def save_views(study: Study, folder: Path) -> dict[str, str]:
    """Returns the subfolder of each fitted model. Those that see the same share one."""
    models = available_models(study.model_settings)
    views = {name: _view(models[name], study.design) for name in study.plan.contained}
    for key in study.plan.sittings:
        sitting = study.responses(*key)
        for view in set(views.values()):
            path = folder / view.name / f"{'/'.join(key)}.json"
            path.parent.mkdir(parents=True, exist_ok=True)
            view.of(sitting).save(path)
    return {name: view.name for name, view in views.items()}
