"""A Bayesian observer, put together from a prior, an encoding and a readout."""

from dataclasses import dataclass

from movingdots.circular import Array
from movingdots.models.decisions import Decision
from movingdots.models.distributions import Distribution
from movingdots.models.encodings import Encoding, even
from movingdots.models.priors import Prior
from movingdots.models.readouts import Readout, posterior_mean


@dataclass(frozen=True, eq=False)
class Percept(Distribution):
    """The readout of the posterior, over the measurements that the direction shown gives.

        x            ~ V(encoding(direction), σ_sens), or uniform with no stimulus
        posterior(θ) ∝ prior(θ) · V(x; encoding(θ), σ_sens)

    With a decision, only the trials that get DOTS count, so the total is p(seen).
    """

    prior: Prior
    sigma_sens: Array
    readout: Readout = posterior_mean
    encoding: Encoding = even
    decision: Decision | None = None


@dataclass(frozen=True, eq=False)
class WhenSeen(Distribution):
    """Another report, on just the trials on which this percept gets DOTS."""

    percept: Percept
    report: Distribution
