"""The search of a model, in each of its forms, for its global maximum."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from movingdots.circular import Array
from movingdots.data.sitting import Sitting
from movingdots.fitting.cancellation import cancellation_forms
from movingdots.fitting.forms import Form
from movingdots.fitting.margins import across_the_axis, in_log_odds
from movingdots.fitting.multistart import Peak
from movingdots.fitting.objective import Objective
from movingdots.fitting.rounds import EFFORT_IF_SCATTERED, RIVAL_GAP, RUGGED, SCATTERED, USUAL
from movingdots.fitting.search import CONTENDER_GAP, Search, Solution, distinct_peaks, polish
from movingdots.fitting.thresholds import threshold_forms
from movingdots.likelihood.likelihood import Likelihood
from movingdots.likelihood.parameter_map import ParameterMap

_FORMS_POLISHED = 2
_TRIALS_TO_LOCATE = 130  # for each parameter


class Maximum(NamedTuple):
    best: Solution
    rivals: list[Array]
    """The vectors of some other maxima that are not far below."""


def _forms(own: ParameterMap, scattered: bool) -> list[Form]:
    """The ways in which to search the model, in order."""
    model = own.model
    written = Form(model, rounds=RUGGED if model.rugged else USUAL)
    # A form's values could break the config's constraints.
    constrained = own.fixed or any(slot.entries for slot in own.slots)
    match None if constrained else model.ridges:
        case "thresholds":
            return threshold_forms(model)
        case "cancellation":
            return [*cancellation_forms(model) * scattered, written, across_the_axis(model)]
        case "log odds":
            return [written, in_log_odds(model)]
    return [written]


class _Searched(NamedTuple):
    """Of one of a model's forms."""

    form: Form
    objective: Objective
    peaks: list[Peak]

    @property
    def top(self) -> Peak:
        return max(self.peaks, key=lambda peak: peak.height)

    def as_written(self, vector: Array, own: ParameterMap) -> Array:
        values = self.objective.likelihood.map.values(vector[None])
        return own.flatten(self.form.rewrite(values))

    def at(self, point: Array, own: ParameterMap) -> Array:
        return self.as_written(self.objective.transform.vectors(point), own)


def _thinned(likelihood: Likelihood, sitting: Sitting) -> Sitting | None:
    """With some trials of every kind, if it has far more than it takes to find the peaks and
    each costs an integral."""
    step = likelihood.n // (_TRIALS_TO_LOCATE * (likelihood.map.k + 1))
    if step < 2 or not likelihood.pointwise or likelihood.model.gives_density:
        return None
    scored = np.zeros_like(sitting.scored)
    scored[likelihood.rows[::step]] = True
    return replace(sitting, scored=scored)


def _searches(
    written: Objective, sitting: Sitting, forms: list[Form], seeds: list[Array], effort: int
) -> list[_Searched]:
    """Of each form in turn, starting also from the best so far. The highest comes first."""
    own, done = written.likelihood.map, list[_Searched]()
    for form in forms:
        # A global search that began at another form's best would give its own starts no chance.
        best = [] if form.rounds or not done else [done[0].at(done[0].top.point, own)]
        if best and not form.suits(own.values(best[0][None])):
            continue
        as_written = form.model is own.model
        objective = written if as_written else Objective(Likelihood(form.model, sitting))
        theirs = objective.likelihood.map
        usual = theirs.values(theirs.typical[None])
        vectors = [theirs.typical] * bool(form.rounds) + [
            theirs.flatten({**usual, **form.locate(own.values(seed[None]))})
            for seed in seeds + best
        ]
        points = objective.transform.point(np.array(vectors))
        to_beat = done[0].top.height if done else -np.inf
        more = form.effort_if_scattered if done and written.per_estimate(to_beat) < SCATTERED else 1
        search = Search(objective, effort * more, to_beat)
        if form.rounds and (fewer := _thinned(objective.likelihood, sitting)):
            pilot = Search(Objective(Likelihood(form.model, fewer)), effort)
            found = distinct_peaks(pilot.anywhere(points, form.rounds), -np.inf)
            peaks = search.near(np.vstack([points[1:], found]))
        elif form.rounds:
            peaks = search.anywhere(points, form.rounds)
        else:
            peaks = search.near(points, new=~np.isin(theirs.names, own.names))
        done = sorted([*done, _Searched(form, objective, peaks)], key=lambda each: -each.top.height)
    return done


def _polished(searches: list[_Searched], own: ParameterMap, known: list[Solution]) -> Maximum:
    solutions, rivals, top = list(known), list[Array](), searches[0].top.height
    for each in searches[:_FORMS_POLISHED]:
        if each.top.height > top - CONTENDER_GAP:
            polished = polish(each.objective, each.peaks)
            solutions.append(polished._replace(vector=each.as_written(polished.vector, own)))
        points = distinct_peaks(each.peaks, top - RIVAL_GAP)[each is searches[0] :]
        rivals += [each.at(point, own) for point in points]
    # Of two that differ by rounding alone, the converged one is reported.
    return Maximum(max(solutions, key=lambda each: each.loglik + 1e-6 * each.converged), rivals)


def global_maximum(
    objective: Objective, sitting: Sitting, known: list[Solution], effort: int
) -> Maximum:
    """It starts from the `known` solutions too, and is no worse than they."""
    own = objective.likelihood.map
    scattered = own.model.rugged and any(
        objective.per_estimate(each.loglik) < SCATTERED for each in known
    )
    forms = _forms(own, scattered)
    # Under constraints a model with ridges loses its forms, and more starts make up for them.
    if scattered or (own.model.ridges and len(forms) == 1 and own.model.constraints):
        effort *= EFFORT_IF_SCATTERED
    seeds = [each.vector for each in known]
    return _polished(_searches(objective, sitting, forms, seeds, effort), own, known)


def maximum_near(objective: Objective, sitting: Sitting, seeds: list[Array], effort: int) -> Array:
    """From the maxima of similar trials. Where those had rivals, there may be more anywhere."""
    own, rounds = objective.likelihood.map, USUAL[:1] if len(seeds) > 1 else ()
    forms = [
        form._replace(rounds=form.rounds and rounds)
        for form in _forms(own, scattered=False)
        if form.model is own.model or not form.rounds
    ]
    return _polished(_searches(objective, sitting, forms, seeds, effort), own, []).best.vector
