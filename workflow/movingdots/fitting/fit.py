"""Fits a model to one sitting."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from movingdots.circular import Array
from movingdots.data.sitting import Sitting
from movingdots.fitting import TRIALS_PER_PARAMETER
from movingdots.fitting.cancellation import cancellation_forms
from movingdots.fitting.diagnosis import Diagnosis, diagnose
from movingdots.fitting.forms import Form
from movingdots.fitting.local_search import Peak
from movingdots.fitting.objective import Objective
from movingdots.fitting.result import Fit
from movingdots.fitting.search import Solution, find_peaks, polish
from movingdots.fitting.thresholds import threshold_forms
from movingdots.likelihood.given import check_totals
from movingdots.likelihood.likelihood import Likelihood
from movingdots.likelihood.parameter_map import ParameterMap
from movingdots.models.definition import Model, Values
from movingdots.models.expansion import free_parameters
from movingdots.models.parameters import SIGMA_M

# The search's integrals are rough, so peaks this close to the best may change places.
_CONTENDER_GAP = 0.3
_CONTENDERS = 2
# The log-likelihood a trial of responses whose SD is 25°.
_SCATTERED, _EFFORT_IF_RUGGED = -0.6, 3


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


def _forms(own: ParameterMap, scattered: bool) -> list[Form]:
    """The ways in which to search the model, with the written one last."""
    model, forms = own.model, []
    # A form's values could break the config's constraints.
    if not (own.fixed or any(slot.entries for slot in own.slots)):
        if model.ridges == "thresholds":
            return [*threshold_forms(model), Form(model, dict, everywhere=False)]
        if model.ridges == "cancellation" and scattered:
            forms = cancellation_forms(model)
    return [*forms, Form(model, dict, everywhere=True)]


class _Candidate(NamedTuple):
    """A peak of one of a model's forms."""

    peak: Peak
    objective: Objective
    form: Form

    def as_written(self, vector: Array, own: ParameterMap) -> Array:
        values = self.objective.likelihood.map.values(vector[None])
        return own.flatten(self.form.rewrite(values))


def _candidates(
    written: Objective, sitting: Sitting, forms: list[Form], seeds: list[Array], effort: int
) -> list[_Candidate]:
    """Searches each form in turn, starting also from the best so far."""
    own, found = written.likelihood.map, list[_Candidate]()
    for form in forms:
        objective = written if form is forms[-1] else Objective(Likelihood(form.model, sitting))
        theirs = objective.likelihood.map
        so_far = [c.as_written(c.objective.transform.vectors(c.peak.point), own) for c in found[:1]]
        starts = [theirs.typical] * form.everywhere + [
            np.array(list(map(own.named(seed).get, theirs.names, theirs.typical)))
            for seed in seeds + so_far
        ]
        found += [
            _Candidate(peak, objective, form)
            for peak in find_peaks(objective, starts, effort, form.everywhere)
        ]
        found.sort(key=lambda candidate: -candidate.peak.height)
    return [c for c in found[:_CONTENDERS] if c.peak.height > found[0].peak.height - _CONTENDER_GAP]


def maximise(
    objective: Objective, sitting: Sitting, contained: Fit | None = None, effort: int = 1
) -> Solution:
    likelihood, own = objective.likelihood, objective.likelihood.map
    solutions = _from_contained(likelihood, sitting, contained)
    scale = np.log(360 / sitting.design.period)
    scattered = all(each.loglik < (_SCATTERED + scale) * likelihood.n for each in solutions)
    forms = _forms(own, scattered)
    if (own.model.rugged and scattered) or (own.model.ridges == "thresholds" and len(forms) == 1):
        effort *= _EFFORT_IF_RUGGED
    seeds = [each.vector for each in solutions]
    for candidate in _candidates(objective, sitting, forms, seeds, effort):
        polished = polish(candidate.objective, candidate.peak.point)
        solutions.append(polished._replace(vector=candidate.as_written(polished.vector, own)))
    # Of two that differ by rounding alone, the converged one is reported.
    return max(solutions, key=lambda each: each.loglik + 1e-6 * each.converged)


def fit(model: Model, sitting: Sitting, contained: Fit | None = None, effort: int = 1) -> Fit:
    """The global maximum of the likelihood, by a search with no randomness in it.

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
        best = maximise(objective, sitting, contained, effort)
        named = own.named(best.vector)
        diagnosis = diagnose(objective, own.vector(named))
    else:  # the config has fixed them all
        best = Solution(likelihood.converged(own.typical)[0], own.typical, converged=True)
        named, diagnosis = own.named(best.vector), Diagnosis([], [], [])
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
        definition=model,
    )


def fit_each(models: Iterable[Model], sitting: Sitting) -> dict[str, Fit]:
    """In order, each starting from the fit of the model that it contains, if that came first."""
    fits: dict[str, Fit] = {}
    for model in models:
        smaller = model.contained(sitting.design)
        fits[model.name] = fit(model, sitting, fits.get(smaller.name) if smaller else None)
    return fits
