"""Distributions of a percept, which add and scale as they do in an equation.

They only say what is meant, and `likelihood/` computes it. Every field is an array of
(setting, trial), or broadcasts to that, with angles in radians.
"""

from dataclasses import dataclass

from movingdots.circular import Array


class Distribution:
    # Makes NumPy leave `weights * distribution` to the method below.
    __array_ufunc__ = None

    @property
    def terms(self) -> tuple[tuple[Array | float, Distribution], ...]:
        return ((1.0, self),)

    def __rmul__(self, weight: Array | float) -> Mixture:
        return Mixture(tuple((weight * own, term) for own, term in self.terms))

    def __add__(self, other: Distribution) -> Mixture:
        return Mixture(self.terms + other.terms)


@dataclass(frozen=True, eq=False)
class Mixture(Distribution):
    weighted: tuple[tuple[Array | float, Distribution], ...]

    @property
    def terms(self) -> tuple[tuple[Array | float, Distribution], ...]:
        return self.weighted


class Uniform(Distribution):
    """1/2π."""


@dataclass(frozen=True, eq=False)
class VonMises(Distribution):
    """V(mean, σ), or with no σ a point at the mean."""

    mean: Array
    sigma: Array | None = None


@dataclass(frozen=True, eq=False)
class Halves(Distribution):
    """½·V(−θ, σ) + ½·V(θ, σ), cut at 0 and π, with its halves weighted anew.

    With no σ, the halves are points at ±θ.
    """

    theta: Array
    sigma: Array | None
    positive: Array | float
    """The weight of the positive half."""


def with_lapses(
    attentive: Distribution, alpha: Array, lapse: Distribution | None = None
) -> Mixture:
    """A lapse is a uniform guess, unless another is given."""
    return (1 - alpha) * attentive + alpha * (lapse or Uniform())
