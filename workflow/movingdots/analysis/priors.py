"""Fitted priors as curves. One that the data did not inform has none."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from movingdots.analysis.fits import Fits, fitted_sittings
from movingdots.circular import Array
from movingdots.data.sitting import Key, Sitting
from movingdots.fitting.result import Fit
from movingdots.likelihood.prior_curves import prior_density
from movingdots.models.definition import Model
from movingdots.models.expansion import Slot, slots
from movingdots.pipeline.study import Study

_SHOWN, _SHOWN_OVER_TIME = 12, 3
_ROWS_AVERAGED = 24
_FIRST_TRIALS, _MOMENTS, _ANGLES = 1200, 120, 60


class _Curve(NamedTuple):
    key: Key
    condition: str
    flag: str
    density: Array
    """NaN if the data did not inform it."""


def _prior_slots(model: Model, study: Study) -> list[Slot]:
    """Those of the prior's parameters that are free."""
    return [s for s in slots(model, study.design) if s.parameter.of_prior and s.fixed is None]


def flagged_priors(study: Study, fits: Fits, model: Model) -> int:
    """How many of the model's fits have a prior that should not be read as a measurement."""
    names = {slot.name for slot in _prior_slots(model, study)}
    return sum(fit.model == model.name and bool(names & set(fit.flags)) for fit in fits.values())


def _informed(fit: Fit, own: Sequence[Slot]) -> bool:
    names = {slot.name for slot in own if not np.isnan(fit.parameters[slot.name])}
    return not names or not names <= set(fit.uninformed)


def _at_even_ranks(order: Sequence[Key], count: int) -> list[Key]:
    places = np.linspace(0, len(order) - 1, min(count, len(order))).round().astype(int)
    return [order[place] for place in places]


def priors_by_level(
    model: Model, fit: Fit, sitting: Sitting
) -> dict[tuple[str, str] | None, Array]:
    """The mean over trials at each column and level that shapes the prior, or else under None."""
    fitted = sitting.fitted(model.detects)
    groups: dict[tuple[str, str] | None, Array] = {
        (slot.column, slot.level): fitted & (sitting.columns[slot.column] == slot.level)
        for slot in slots(model, sitting.design)
        if slot.parameter.of_prior and slot.column and slot.level is not None
    }
    priors = {}
    for level, members in (groups or {None: fitted}).items():
        if len(rows := np.flatnonzero(members)):
            sample = rows[:: max(len(rows) // _ROWS_AVERAGED, 1)]
            priors[level] = prior_density(model, fit.parameters, sitting, sample)[1].mean(axis=0)
    return priors


def _curves(
    model: Model, free: list[Slot], key: Key, fit: Fit, sitting: Sitting
) -> Iterator[_Curve]:
    for level, density in priors_by_level(model, fit, sitting).items():
        own = [s for s in free if not level or s.column != level[0] or s.level == level[1]]
        flags = dict.fromkeys(fit.flags[slot.name] for slot in own if slot.name in fit.flags)
        known = density if _informed(fit, own) else density * np.nan
        yield _Curve(key, " = ".join(level or ()), "; ".join(flags), known)


def _breadth(fit: Fit, free: list[Slot], curves: list[_Curve]) -> float:
    """By the parameter that flattens the prior, or else by the prior's peak."""
    values = [
        fit.parameters[slot.name] * (1 if slot.parameter.flat_at == "highest" else -1)
        for slot in free
        if slot.parameter.flat_at
    ]
    return float(np.nanmean(values or [-np.nan_to_num(curves[0].density).max()]))


def priors_table(study: Study, fits: Fits, model: Model) -> pd.DataFrame:
    """The priors of some sittings at even ranks from narrow to wide, then the means."""
    plan, free = study.plan, _prior_slots(model, study)
    curves, breadth = {}, {}
    for key, fit, sitting in fitted_sittings(model, fits, study.sittings):
        curves[key] = list(_curves(model, free, key, fit, sitting))
        breadth[key] = _breadth(fit, free, curves[key])
    shown = _at_even_ranks(sorted(breadth, key=breadth.__getitem__), _SHOWN)
    rows = [("participant", *curve, 1, 1) for key in shown for curve in curves[key]]
    together: dict[tuple[Key, str], list[Array]] = {}
    for key, condition, _, density in (curve for own in curves.values() for curve in own):
        together.setdefault((("", *key[1:]), condition), []).append(density)
    for (key, condition), densities in together.items():
        known = [density for density in densities if not np.isnan(density[0])]
        mean = np.mean(known or densities, axis=0)
        rows.append(("mean", key, condition, "", mean, len(known), len(densities)))

    names = ["curve", *plan.keys, "direction", "density", "model", "condition", "flag", "n", "of"]
    parts = []
    for curve, key, condition, flag, density, n, of in rows:
        angles = np.linspace(-plan.period / 2, plan.period / 2, len(density))
        n *= not np.isnan(density[0])
        cells = [curve, *key, angles, density.round(9), model.name, condition, flag, n, of]
        parts.append(pd.DataFrame(dict(zip(names, cells, strict=True))))
    return pd.concat(parts or [pd.DataFrame(columns=names)], ignore_index=True)


def _over_time(model: Model, fit: Fit, sitting: Sitting) -> pd.DataFrame:
    """At evenly spaced trials, each with the direction that was shown last before it."""
    sitting = sitting.first(_FIRST_TRIALS)
    count = len(sitting.direction)
    rows = np.arange(0, count, -(-count // _MOMENTS))
    angles, density = prior_density(model, fit.parameters, sitting, rows)
    angles, density = (
        each[..., :-1].reshape(*each.shape[:-1], _ANGLES, -1) for each in (angles, density)
    )
    previous = pd.Series(sitting.direction).ffill().shift().to_numpy()[rows]
    table = pd.DataFrame({"trial": rows + 1, "previous_direction": previous.round(2)})
    table = table.merge(pd.Series(angles.mean(axis=1).round(2), name="direction"), how="cross")
    return table.assign(density=density.mean(axis=2).ravel().round(5))


def prior_over_time_table(study: Study, fits: Fits, model: Model) -> pd.DataFrame:
    """For some informed priors, at even ranks of the first of the prior's parameters."""
    free, keys = _prior_slots(model, study), study.plan.keys
    ranked_by = free[0].name if free else ""
    informed = {
        key: fit
        for key, fit, _ in fitted_sittings(model, fits, study.sittings)
        if _informed(fit, free)
    }
    order = sorted(informed, key=lambda key: informed[key].parameters.get(ranked_by, 0))
    parts = [
        _over_time(model, informed[key], study.sittings[key]).assign(
            **dict(zip(keys, key, strict=True)), model=model.name
        )
        for key in _at_even_ranks(order, _SHOWN_OVER_TIME)
    ]
    columns = [*keys, "model", "trial", "previous_direction", "direction", "density"]
    return pd.concat(parts or [pd.DataFrame(columns=columns)], ignore_index=True)[columns]
