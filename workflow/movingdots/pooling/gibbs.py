"""The posterior of the population, by Gibbs sampling with every chain in one array.

    latent value of a sitting = predictors @ coefficients + the person's stable part + a deviation

Once each sitting has chosen one of its bells, everything is normal. So the bells and coefficients
are drawn with the deviations integrated out, and each covariance is drawn twice, given the
deviations and given their z-scores, which avoids the funnel of a hierarchy (Yu & Meng 2011).
Arrays that have a value for each sitting or person end in the axes (chain, sitting or person).
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from movingdots.circular import Array
from movingdots.pooling.sites import Sites, integrated
from movingdots.pooling.stacked import backward, cholesky, forward, stack, times
from movingdots.pooling.surrogate import Normal

# The priors, on the latent scale, where the bounds are near 0 and 1.
INTERCEPT_MEAN, INTERCEPT_SD, COEFFICIENT_SD = 0.5, 0.25, 0.2
# Each SD is half a Student's t, and correlations lean a little to zero (Huang & Wand 2013).
SD_SCALE, SD_FREEDOM = 0.1, 4
# A stretch that would take an SD below this is refused. Beside its precision, the data's would be
# lost in rounding.
_LEAST_SD = 1e-5


class Draws(NamedTuple):
    """Each begins with the axes (draw, chain)."""

    coefficients: Array
    """(predictor, parameter)."""
    stable: Array
    """The covariance of people's stable parts; zero if nobody has two sittings."""
    deviation: Array
    bells: Array
    """Which one each sitting chose."""

    def typical(self, rows: Array) -> list[Normal]:
        """What the population alone says of a sitting with each row of predictors."""
        coefficients = self.coefficients.reshape(-1, *self.coefficients.shape[2:])
        centre = coefficients.mean(axis=0)
        apart = coefficients - centre
        doubt = np.einsum("tpi,tqj->piqj", apart, apart, optimize=True) / len(apart)
        spread = (self.stable + self.deviation).mean(axis=(0, 1))
        doubts = np.einsum("np,piqj,nq->nij", rows, doubt, rows, optimize=True)
        return list(map(Normal, rows @ centre, spread + doubts, strict=True))


def _normal(precision: Array, linear: Array, rng: np.random.Generator) -> Array:
    """A draw for each chain. `precision` is overwritten, since a large one is slow to copy."""
    draws = rng.standard_normal(linear.shape)
    for matrix, own, draw in zip(precision.mT, linear, draws, strict=True):
        lower, failed = lapack.dpotrf(matrix, lower=True, clean=False, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("A precision is not positive definite.")
        draw += blas.dtrsv(lower, own, lower=True)
        draw[:] = blas.dtrsv(lower, draw, lower=True, trans=True)
    return draws


def _pairs(count: int) -> tuple[tuple[Array, Array], Array]:
    """The upper triangle's indices, and each element's place among them."""
    rows, columns = np.triu_indices(count)
    places = np.empty((count, count), int)
    places[rows, columns] = places[columns, rows] = np.arange(len(rows))
    return (rows, columns), places


class _JointPrecision:
    """Σ over sittings of (predictors ⊗ predictors) ⊗ precision, from the distinct products alone.

    With many visits it is most of a sweep's work.
    """

    def __init__(self, predictors: Array, size: int, chains: int) -> None:
        (first, second), of_predictors = _pairs(predictors.shape[1])
        self._products = predictors[:, first] * predictors[:, second]
        self._upper, of_parameters = _pairs(size)
        places = of_parameters[:, None] * len(first) + of_predictors[:, None, :, None]
        self._places = places.reshape(predictors.shape[1] * size, -1)
        self._matrices = np.empty((chains, *self._places.shape))

    def __call__(self, precision: Array) -> Array:
        """The next call overwrites the result."""
        sums = precision[self._upper].swapaxes(0, 1) @ self._products
        return sums.reshape(len(sums), -1).take(self._places, 1, self._matrices, mode="clip")


class _Spread:
    """A covariance for each chain, with the scales that make its prior conjugate."""

    def __init__(self, start: Array, rng: np.random.Generator) -> None:
        self.covariance, self.weight = start, np.linalg.inv(start)
        self._rng = rng
        self._scales = np.sqrt(start.diagonal(0, 1, 2))

    def update(self, offsets: Array, precision: Array, linear: Array) -> Array:
        """From the offsets and what the data say of each. Returns the offsets, which move too."""
        rng, (size, chains, count) = self._rng, offsets.shape
        eye, by_chain = np.eye(size), offsets.swapaxes(0, 1)
        scatter = by_chain @ by_chain.mT + SD_FREEDOM * self._scales[..., None] ** 2 * eye
        freedom = SD_FREEDOM + size - 1
        # Bartlett's construction of an inverse Wishart.
        squares = rng.chisquare(freedom + count - np.arange(size), (chains, size))
        factor = np.sqrt(squares)[..., None] * eye + np.tril(rng.standard_normal(scatter.shape), -1)
        root = np.linalg.solve(np.linalg.cholesky(scatter).mT, factor)
        weight = root @ root.mT
        rate = (SD_SCALE**-2 + SD_FREEDOM * weight.diagonal(0, 1, 2)) / 2
        scales = np.sqrt(rng.gamma((freedom + 1) / 2, 1 / rate))
        # Each parameter's offsets, SD and scale are now stretched together.
        stretch = _normal(
            np.einsum("ijcn,icn,jcn->cij", precision, offsets, offsets)
            + (scales[..., None] / SD_SCALE) ** 2 * eye,
            np.einsum("icn,icn->ci", linear, offsets),
            rng,
        )
        stretch[(weight.diagonal(0, 1, 2) * _LEAST_SD**2 > stretch**2).any(axis=1)] = 1
        self._scales = scales * np.abs(stretch)
        self.weight = weight / (stretch[:, None] * stretch[..., None])
        self.covariance = np.linalg.inv(self.weight)
        return offsets * stretch.T[..., None]


class Gibbs:
    """`predictors` has a row for each sitting, and an intercept first."""

    def __init__(
        self,
        sites: Sites,
        predictors: Array,
        start: Normal,
        chains: int,
        rng: np.random.Generator,
    ) -> None:
        self._sites, self._predictors, self._rng = sites, predictors, rng
        size, (count, columns) = len(start.mean), predictors.shape
        self._joint = _JointPrecision(predictors, size, chains)
        self._prior_weight = (
            np.repeat([INTERCEPT_SD, *[COEFFICIENT_SD] * (columns - 1)], size) ** -2
        )
        self._prior_linear = (
            np.repeat(np.arange(columns) == 0, size) * INTERCEPT_MEAN * self._prior_weight
        )
        # Chains start apart, so that their agreement means something.
        sd = np.sqrt(start.covariance.diagonal())
        self._stable, self._deviation = (
            _Spread(
                (sd * np.exp(rng.normal(-0.3, 0.3, (chains, size))))[..., None] ** 2 * np.eye(size),
                rng,
            )
            for _ in range(2)
        )
        self._means = np.repeat(
            rng.normal(start.mean, sd / 2, (chains, size)).T[..., None], count, 2
        )

    def _draw_means(self, precision: Array, linear: Array) -> Array:
        """Draws the coefficients and stable parts, from what is known of each sitting's mean."""
        (size, chains, _), columns = linear.shape, self._predictors.shape[1]
        joint = self._joint(precision)
        np.einsum("cii->ci", joint)[:] += self._prior_weight
        target = (linear @ self._predictors).transpose(1, 2, 0).reshape(
            chains, -1
        ) + self._prior_linear
        if self._sites.repeated:
            own_precision = self._sites.by_person(precision)
            lower = cholesky(own_precision + stack(self._stable.weight))
            links = np.moveaxis(self._sites.by_person_times(precision, self._predictors), -1, 1)
            links = forward(lower, links.reshape(size, columns * size, chains, -1))
            links = links.transpose(2, 1, 0, 3).reshape(chains, columns * size, -1)
            push = forward(lower, self._sites.by_person(linear)).swapaxes(0, 1).reshape(chains, -1)
            # joint -= links @ links.mT, in place and in the one triangle that is read.
            for matrix, own in zip(joint.mT, links.mT, strict=True):
                blas.dsyrk(-1, own, 1, matrix, trans=True, lower=True, overwrite_c=True)
            target -= np.matvec(links, push)
        coefficients = _normal(joint, target, self._rng).reshape(chains, columns, size)
        self._means = coefficients.transpose(2, 0, 1) @ self._predictors.T
        if self._sites.repeated:
            left = self._sites.by_person(linear - times(precision, self._means))
            stable = backward(lower, forward(lower, left) + self._rng.standard_normal(left.shape))
            self._means += self._stable.update(stable, own_precision, left).take(
                self._sites.person, axis=-1
            )
        return coefficients

    def _sweep(self) -> Draws:
        weight = stack(self._deviation.weight)
        lower, _, odds = self._sites.under(self._means, weight)
        bells = self._sites.choose(odds, self._rng)
        places = self._sites.firsts + bells + np.arange(0, odds.size, odds.shape[1])[:, None]
        lower = lower.reshape(*lower.shape[:2], -1).take(places, axis=2)
        linear, precision = self._sites.chosen(bells)
        coefficients = self._draw_means(*integrated(lower, weight, linear))
        left = linear - times(precision, self._means)
        deviations = backward(lower, forward(lower, left) + self._rng.standard_normal(left.shape))
        self._deviation.update(deviations, precision, left)
        stable = self._stable.covariance * self._sites.repeated
        return Draws(coefficients, stable, self._deviation.covariance, bells.astype(np.int8))

    def run(self, sweeps: int) -> Draws:
        return Draws(*map(np.array, zip(*(self._sweep() for _ in range(sweeps)), strict=True)))
