"""Fits a model to one person."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from movingdots.circular import Array
from movingdots.data.sitting import Sitting
from movingdots.fitting import TRIALS_PER_PARAMETER
from movingdots.fitting.climb import Peak
from movingdots.fitting.result import Fit
from movingdots.fitting.search import Solution, find_peaks, polish
from movingdots.fitting.surface import Surface
from movingdots.models.definition import Model, Nesting, Values
from movingdots.models.layout import Layout, expand
from movingdots.models.likelihood import Likelihood

# The search's integrals are rough, so peaks this close to the best may change places.
_CONTENDER_GAP = 0.3
_CONTENDERS = 2
# The log-likelihood a trial of responses whose SD is 25°.
_SCATTERED, _EFFORT_IF_SCATTERED = -0.6, 3


def _as_larger(model: Model, smaller: Layout, vector: Array) -> Values:
    """A contained model's parameters as `model`'s, through any models between them."""
    if model is smaller.model:
        return smaller.values(vector[None])
    assert model.contains is not None
    return model.contains.translate(_as_larger(model.contains.model, smaller, vector), smaller.task)


def _from_contained(layout: Layout, responses: Sitting, contained: Fit | None) -> list[Solution]:
    """The contained model's optimum, which the search can then only improve on."""
    smaller = layout.model.contained(responses.design)
    if smaller is None:
        return []
    contained = contained or fit(smaller, responses)
    inner = Likelihood(smaller, responses).layout
    values = _as_larger(layout.model, inner, inner.vector(contained.parameters))
    return [Solution(contained.loglik, layout.flatten(values), converged=False)]


class _Candidate(NamedTuple):
    """A peak on the surface of one of a model's forms."""

    peak: Peak
    surface: Surface
    form: Nesting

    def as_written(self, vector: Array, own: Layout) -> Array:
        values = self.surface.likelihood.layout.values(vector[None])
        return own.flatten(self.form.translate(values, own.task))


def _candidates(
    likelihood: Likelihood, responses: Sitting, seeds: list[Array], effort: int, scattered: bool
) -> list[_Candidate]:
    """Searches each form of the model in turn, starting also from the best so far."""
    own = likelihood.layout
    as_written = Nesting(own.model, lambda values, task: {}, everywhere=not own.model.searched_as)
    found: list[_Candidate] = []
    for form in (*own.model.searched_as, *own.model.if_scattered * scattered, as_written):
        surface = Surface(likelihood if form is as_written else Likelihood(form.model, responses))
        layout = surface.likelihood.layout
        so_far = [c.as_written(c.surface.stretch.vectors(c.peak.point), own) for c in found[:1]]
        starts = [layout.typical] * form.everywhere + [
            np.array(
                [
                    own.named(seed).get(*pair)
                    for pair in zip(layout.names, layout.typical, strict=True)
                ]
            )
            for seed in seeds + so_far
        ]
        found += [
            _Candidate(peak, surface, form)
            for peak in find_peaks(surface, starts, effort, form.everywhere)
        ]
        found.sort(key=lambda candidate: -candidate.peak.height)
    return [c for c in found[:_CONTENDERS] if c.peak.height > found[0].peak.height - _CONTENDER_GAP]


def fit(model: Model, responses: Sitting, contained: Fit | None = None, effort: int = 1) -> Fit:
    """The global maximum of the likelihood, by a search with no randomness in it.

    `contained` is this person's fit of `model.contained`, and is computed if not given.
    `effort` multiplies the number of starts.
    """
    used = responses.fitted(model.detects)
    n, k = int(used.sum()), len(expand(model, responses.design))
    estimates = int(np.count_nonzero(responses.seen[used]))
    if estimates < TRIALS_PER_PARAMETER * k:
        reason = f"{estimates} seen trials, and {k} parameters need {TRIALS_PER_PARAMETER * k}"
        return Fit(model.name, n, k, responses.sigma_m, skipped=reason)

    likelihood = Likelihood(model, responses)
    layout = likelihood.layout
    solutions = _from_contained(layout, responses, contained)
    scattered = all(each.loglik < _SCATTERED * n for each in solutions)
    if model.rugged and scattered:
        effort *= _EFFORT_IF_SCATTERED
    seeds = [each.vector for each in solutions]
    for candidate in _candidates(likelihood, responses, seeds, effort, scattered):
        polished = polish(candidate.surface, candidate.peak.point)
        solutions.append(polished._replace(vector=candidate.as_written(polished.vector, layout)))
    # Of two that differ by rounding alone, the converged one is reported.
    best = max(solutions, key=lambda each: each.loglik + 1e-6 * each.converged)
    named = layout.named(best.vector)
    values = np.where(layout.informed, list(named.values()), np.nan)
    bounds = np.array([parameter.bounds for parameter in layout.parameters]).T
    on_bound = (np.abs(values - bounds) < 1e-5 * np.ptp(bounds, axis=0)).any(axis=0)
    return Fit(
        model.name,
        n,
        k,
        responses.sigma_m,
        best.loglik,
        bic=float(-2 * best.loglik + k * np.log(n)),
        parameters=dict(zip(layout.names, values.tolist(), strict=True)),
        converged=bool(best.converged),
        on_bound=np.array(layout.names)[on_bound].tolist(),
    )


def fit_each(models: Iterable[Model], responses: Sitting) -> dict[str, Fit]:
    """In order, each starting from the fit of the model that it contains, if that came first."""
    fits: dict[str, Fit] = {}
    for model in models:
        smaller = model.contained(responses.design)
        fits[model.name] = fit(model, responses, fits.get(smaller.name) if smaller else None)
    return fits
