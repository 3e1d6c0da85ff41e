"""The two ways in which users write a model of their own."""

import inspect
import re
import sysconfig
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from movingdots.circular import Array
from movingdots.errors import InputError
from movingdots.models import encodings, readouts
from movingdots.models.definition import Model, Values, observer
from movingdots.models.distributions import Distribution, with_lapses
from movingdots.models.parameters import ALPHA, SIGMA_SENS, Parameter, why_not_bounds
from movingdots.models.percepts import Percept
from movingdots.models.priors import Formula
from movingdots.models.trials import Trials

Decorator = Callable[[Callable[..., Any]], Model]

# A parameter becomes a column beside these.
_TAKEN = "participant visit model n k loglik bic aic converged on_bound skipped flags source"
_NOT_THE_USERS = (str(Path(__file__).parents[1]), sysconfig.get_path("purelib"), "<frozen")


@contextmanager
def blaming_the_user(what: str) -> Iterator[None]:
    """Turns an exception in a user's code into one message with their own line."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [
            (frame.filename, frame.lineno, frame.line)
            for frame in frames
            if not frame.filename.startswith((*_NOT_THE_USERS, sysconfig.get_path("stdlib")))
        ]
        problem = f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            own.append((str(error.filename), error.lineno, error.text))
            problem = f"SyntaxError: {error.msg}"
        elif isinstance(error, InputError):
            problem = str(error)
        if own:
            file, number, line = own[-1]
            problem = f"{file}, line {number}: {problem}\n    {(line or '').strip()}"
        raise InputError(f"{what}: {problem}") from None


def _declared(
    function: Callable[..., Any], declared: Mapping[str, Parameter], first: str
) -> tuple[Parameter, ...]:
    name = function.__name__
    if not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
        raise InputError(f"{name!r} cannot name a file. Use letters, digits and '_'.")
    try:
        inspect.signature(function).bind(None, **declared)
    except TypeError as error:
        raise InputError(
            f"{name} must take {first!r} and then the declared parameters "
            f"({', '.join(declared)}), but it is {error}."
        ) from None
    for key, parameter in declared.items():
        if not isinstance(parameter, Parameter):
            raise InputError(
                f"{name} declares {key!r} as {parameter!r}. Use md.width(), md.proportion(), "
                "md.angle(lowest, highest) or md.number(lowest, highest)."
            )
        if key in _TAKEN.split():
            raise InputError(f"{name}'s {key!r} is also a column of the results. Rename it.")
        if problem := why_not_bounds(parameter):
            raise InputError(f"The bounds of {name}'s {key!r} are wrong: {problem}.")
    return tuple(parameter.named(key, key) for key, parameter in declared.items())


def _guarded(function: Callable[..., Any]) -> Callable[..., Array]:
    def call(first: Any, **values: Array) -> Array:
        # Trials that are not scored hold NaN, about which NumPy need not warn.
        with blaming_the_user(f"The model {function.__name__}"), np.errstate(all="ignore"):
            return np.asarray(function(first, **values), float)

    return call


def model(**parameters: Parameter) -> Decorator:
    """Makes a model of a function that gives the density of each trial's estimate."""

    def define(density: Callable[..., Any]) -> Model:
        if not parameters:
            raise InputError(f"{density.__name__} declares no parameter to fit.")
        declared = _declared(density, parameters, "trials")
        described = observer(*declared, gives_density=True, looks_back=True)(density)
        return replace(described, function=_guarded(density))

    return define


def bayesian_observer(
    encoding: encodings.Encoding = encodings.even,
    readout: readouts.Readout = readouts.posterior_mean,
    on_screen: bool = False,
    **parameters: Parameter,
) -> Decorator:
    """Makes a model of a function that gives a prior, up to a constant, at each angle θ.

    It adds `sigma_sens`, `alpha` and motor noise.
    """

    def define(shape: Callable[..., Any]) -> Model:
        declared = [replace(p, of_prior=True) for p in _declared(shape, parameters, "theta")]
        if added := {"sigma_sens", "sigma_m", "alpha"} & set(parameters):
            raise InputError(f"{shape.__name__} gets {added.pop()!r} anyway. Rename yours.")
        if not isinstance(readout, readouts.CosineLoss) and readout is not readouts.Draw.ANGLE:
            raise InputError("A readout is md.posterior_mean, md.sample or md.cosine_loss(power).")
        guarded = _guarded(shape)

        def checked(theta: Array, **values: Array) -> Array:
            heights = guarded(theta, **values)
            if not ((heights >= 0) & (heights < np.inf)).all():
                raise InputError(
                    f"The model {shape.__name__}: its prior is negative, infinite or NaN "
                    "somewhere within the bounds. Correct the formula, or narrow the bounds."
                )
            return heights

        def prior(p: Values, trials: Trials) -> Formula:
            widths = tuple(name for name in parameters if parameters[name].kind == "width")
            return Formula(checked, {name: p[name] for name in parameters}, widths)

        def function(trials: Trials, **p: Array) -> Distribution:
            percept = Percept(prior(p, trials), p["sigma_sens"], readout, encoding)
            return with_lapses(percept, p["alpha"])

        described = observer(*declared, SIGMA_SENS, ALPHA, prior=prior, on_screen=on_screen)(shape)
        return replace(described, function=function)

    return define
