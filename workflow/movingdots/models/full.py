"""Observers who also decide whether there were dots."""

from dataclasses import replace
from functools import partial

from movingdots.circular import Array
from movingdots.models.bayes import BAYES, of_the_paper, symmetric_prior
from movingdots.models.decisions import Decision
from movingdots.models.definition import Values
from movingdots.models.distributions import Distribution, with_lapses
from movingdots.models.parameters import proportion
from movingdots.models.percepts import Percept, WhenSeen
from movingdots.models.trials import Trials


def _c_below_d(p: dict[str, float]) -> dict[str, float]:
    """Swapping the names of the two signals changes nothing that can be observed."""
    return p if p.get("c", 0) <= p.get("d", 1) else {**p, "c": 1 - p["c"], "d": 1 - p["d"]}


_detecting = partial(
    of_the_paper,
    *BAYES.parameters,
    replace(proportion(), typical=0.35).named("b", "the prior probability of dots"),
    replace(proportion(), typical=0.08).named("c", "the chance of a presence signal without dots"),
    replace(proportion(), typical=0.85).named("d", "the chance of a presence signal with dots"),
    detects=True,
    uniform_lapses=False,
    canonical=_c_below_d,
)


def _detect_and_estimate(p: Values, maximising: bool) -> Distribution:
    prior, decision = symmetric_prior(p), Decision(p["b"], p["c"], p["d"], maximising)
    seen = Percept(prior, p["sigma_sens"], decision=decision)
    return with_lapses(seen, p["alpha"], lapse=WhenSeen(seen, prior))


@_detecting(ridges="log odds")
def BAYES_full(trials: Trials, **p: Array) -> Distribution:
    """Infers both the direction and whether there were dots, and says DOTS as often as it
    believes in them."""
    return _detect_and_estimate(p, maximising=False)


@_detecting(rugged=True, ridges="thresholds")
def BAYES_full_max(trials: Trials, **p: Array) -> Distribution:
    """Infers both the direction and whether there were dots, and says DOTS whenever they are
    more likely than not."""
    return _detect_and_estimate(p, maximising=True)
