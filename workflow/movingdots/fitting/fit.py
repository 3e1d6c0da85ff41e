"""Fits a model to one sitting."""

from collections.abc import Iterable

import numpy as np

from movingdots.data.sitting import Sitting
from movingdots.fitting import TRIALS_PER_PARAMETER
from movingdots.fitting.diagnosis import Diagnosis, diagnose
from movingdots.fitting.maximum import global_maximum
from movingdots.fitting.objective import Objective
from movingdots.fitting.result import Fit
from movingdots.fitting.search import Solution
from movingdots.likelihood.given import check_totals
from movingdots.likelihood.likelihood import Likelihood
from movingdots.likelihood.parameter_map import ParameterMap
from movingdots.models.definition import Model, Values
from movingdots.models.expansion import free_parameters
from movingdots.models.parameters import SIGMA_M


def _as_larger(model: Model, smaller: Model, values: Values, own: ParameterMap) -> Values:
    """A contained model's parameters as `model`'s, through any models between them."""
    if model is smaller:
        return values
    assert model.contains is not None
    values = _as_larger(model.contains.model, smaller, values, own)
    return {**values, **model.contains.embed(values, own.trials)}


def _from_contained(
    likelihood: Likelihood, sitting: Sitting, contained: Fit | None
) -> list[Solution]:
    """The contained model's optimum, which the search can then only improve on."""
    model, own = likelihood.model, likelihood.map
    smaller = model.contained(sitting.design)
    if smaller is None or (contained := contained or fit(smaller, sitting)).skipped:
        return []
    inner = ParameterMap(smaller, likelihood.evaluation.stimuli, sitting.sigma_m is not None)
    values = inner.values(inner.vector(contained.parameters)[None])
    vector = own.flatten(_as_larger(model, smaller, values, own))
    # The config's constraints can shut that optimum out of the larger model.
    loglik = likelihood.converged(vector)[0] if model.constraints else contained.loglik
    return [Solution(loglik, vector, converged=False)]


def fit(model: Model, sitting: Sitting, contained: Fit | None = None, effort: int = 1) -> Fit:
    """The global maximum of the likelihood, by a search that is the same every time.

    `contained` is this sitting's fit of `model.contained`, and is computed if not given.
    `effort` multiplies the number of starts.
    """
    used, sigma_m = sitting.fitted(model.detects), sitting.sigma_m or np.nan
    n, estimates = int(used.sum()), int(sitting.seen[used].sum())
    likelihood = Likelihood(model, sitting) if estimates else None
    declared = free_parameters(model, sitting.design, sitting.sigma_m is not None)
    k = likelihood.map.k if likelihood else len(declared)
    if likelihood is None or estimates < TRIALS_PER_PARAMETER * k:
        reason = f"{estimates} seen trials, and {k} parameters need {TRIALS_PER_PARAMETER * k}"
        return Fit(model.name, n, k, sigma_m, skipped=reason, definition=model)

    own = likelihood.map
    if own.names:
        objective = Objective(likelihood)
        known = _from_contained(likelihood, sitting, contained)
        best, rivals = global_maximum(objective, sitting, known, effort)
        named = own.named(best.vector)
        diagnosis = diagnose(objective, own.vector(named))
    else:  # the config has fixed them all
        best = Solution(likelihood.converged(own.typical)[0], own.typical, converged=True)
        named, diagnosis, rivals = own.named(best.vector), Diagnosis([], [], []), []
    if model.gives_density:
        # A search is drawn to wherever a density holds more than 1.
        check_totals(likelihood.evaluation, best.vector[None])
    named |= dict.fromkeys(np.array(own.names)[~own.informed].tolist(), np.nan)
    by_level = any(slot.parameter.name == SIGMA_M.name and slot.column for slot in own.slots)
    return Fit(
        model.name,
        n,
        k,
        np.nan if by_level else named.get(SIGMA_M.name, sigma_m),
        best.loglik,
        bic=float(-2 * best.loglik + k * np.log(n)),
        parameters=named,
        converged=bool(best.converged),
        **diagnosis._asdict(),
        fixed=list(own.fixed),
        other_maxima=[own.named(vector) for vector in rivals],
        definition=model,
    )


def fit_each(models: Iterable[Model], sitting: Sitting) -> dict[str, Fit]:
    """In order, each starting from the fit of the model that it contains, if that came first."""
    fits: dict[str, Fit] = {}
    for model in models:
        smaller = model.contained(sitting.design)
        fits[model.name] = fit(model, sitting, fits.get(smaller.name) if smaller else None)
    return fits
