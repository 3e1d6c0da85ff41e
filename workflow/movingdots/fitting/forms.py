"""A model in other parameters, in which some of its maxima are easier to find."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from movingdots.circular import Array
from movingdots.fitting.rounds import Round
from movingdots.models.definition import Model, Values
from movingdots.models.distributions import Distribution
from movingdots.models.parameters import Parameter
from movingdots.models.trials import Trials

Rewrite = Callable[[Values], Values]


class Form(NamedTuple):
    """It is rewritten into the model's own parameters, so it can only find true settings."""

    model: Model
    rewrite: Rewrite = dict
    rounds: tuple[Round, ...] = ()
    """With none, it starts only from the best fit so far."""
    locate: Rewrite = dict
    """Gives its new parameters for a written setting. Any that it does not start as typical."""
    suits: Callable[[Values], bool] = lambda best: True
    """Whether it is worth a search, given the best written setting so far."""
    effort_if_scattered: int = 1
    """Multiplies its effort, if the best fit so far shows the responses to be scattered."""


def form(
    model: Model,
    rewrite: Rewrite,
    without: set[str],
    *extra: Parameter,
    rounds: tuple[Round, ...] = (),
    locate: Rewrite = dict,
) -> Form:
    def function(trials: Trials, **values: Array) -> Distribution:
        own = rewrite(values)
        return model.function(trials, **{p.name: own[p.name] for p in model.parameters})

    parameters = (*(p for p in model.parameters if p.name not in without), *extra)
    rewritten = replace(model, parameters=parameters, function=function, canonical=dict)
    return Form(rewritten, rewrite, rounds, locate)
