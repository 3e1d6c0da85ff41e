"""The observers that later work sets against the paper's."""

from dataclasses import replace
from functools import partial

from movingdots.circular import Array, concentration
from movingdots.models.bayes import BAYES, symmetric_prior
from movingdots.models.definition import Values, observer
from movingdots.models.distributions import Distribution, VonMises, with_lapses
from movingdots.models.encodings import efficient
from movingdots.models.parameters import ALPHA, SIGMA_EXP, SIGMA_SENS, number, proportion
from movingdots.models.percepts import Percept
from movingdots.models.priors import Formula, Learned, TwoModes, cardinal
from movingdots.models.readouts import CosineLoss, Draw
from movingdots.models.trials import Trials

_of_laquitaine = observer(
    *BAYES.parameters,
    citation="Laquitaine & Gardner (2018), Neuron 97:462",
    prior=symmetric_prior,
    mirror_symmetric=True,
)


@observer(
    SIGMA_SENS,
    ALPHA,
    citation="Zhang & Luck (2008), Nature 453:233",
    absorbs_motor_noise="sigma_sens",
    mirror_symmetric=True,
)
def NO_PRIOR(trials: Trials, sigma_sens: Array, alpha: Array) -> Distribution:
    """Reports the noisy measurement itself, and guesses at random on lapses."""
    return with_lapses(VonMises(trials.direction, sigma_sens), alpha)


@_of_laquitaine
def SAMPLE(
    trials: Trials, theta_exp: Array, sigma_exp: Array, sigma_sens: Array, alpha: Array
) -> Distribution:
    """Combines the measurement with the prior, and reports one draw from the posterior."""
    prior = TwoModes.symmetric(theta_exp, sigma_exp)
    return with_lapses(Percept(prior, sigma_sens, Draw.ANGLE), alpha)


@_of_laquitaine
def SWITCH(
    trials: Trials, theta_exp: Array, sigma_exp: Array, sigma_sens: Array, alpha: Array
) -> Distribution:
    """Reports either a mode of the prior or the measurement, each as often as it is precise."""
    mode = Percept(TwoModes.symmetric(theta_exp, sigma_exp), sigma_sens, Draw.MODE)
    w = concentration(sigma_exp) / (concentration(sigma_exp) + concentration(sigma_sens))
    return with_lapses(w * mode + (1 - w) * VonMises(trials.direction, sigma_sens), alpha)


def _cardinal_prior(p: Values, trials: Trials) -> Formula:
    return Formula(partial(cardinal, period=trials.period), {"omega": p["omega"]})


@observer(
    replace(proportion(), typical=0.5, of_prior=True, flat_at="lowest").named(
        "omega", "the weight of the cardinal axes in the prior"
    ),
    SIGMA_SENS,
    ALPHA,
    citation="Wei & Stocker (2015), Nature Neuroscience 18:1509",
    prior=_cardinal_prior,
    on_screen=True,
)
def EFFICIENT(trials: Trials, **p: Array) -> Distribution:
    """Expects the cardinal axes (Noel et al. 2021), spends its sensory precision around them,
    and reports the angle that minimises a steep loss (Hahn and Wei 2024)."""
    percept = Percept(_cardinal_prior(p, trials), p["sigma_sens"], CosineLoss(4), efficient)
    return with_lapses(percept, p["alpha"])


def _learned_prior(p: Values, trials: Trials) -> Learned:
    return Learned(p["memory"], p["flat_weight"], p["sigma_exp"])


@observer(
    replace(number(0.1, 10_000), of_prior=True).named(
        "memory", "the number of trials over which a direction fades from the prior"
    ),
    replace(number(0.001, 1000), of_prior=True).named(
        "flat_weight", "the weight of the prior's flat part, in trials"
    ),
    SIGMA_EXP,
    SIGMA_SENS,
    ALPHA,
    prior=_learned_prior,
    looks_back=True,
    rugged=True,
)
def LEARN(trials: Trials, **p: Array) -> Distribution:
    """Builds its prior from a fading memory of the directions shown so far, and reports the
    posterior's mean."""
    return with_lapses(Percept(_learned_prior(p, trials), p["sigma_sens"]), p["alpha"])
