"""Each sitting's posterior, as an exact mixture of normals given draws of the population."""

from typing import NamedTuple

import numpy as np
from scipy import special

from movingdots.circular import Array
from movingdots.pooling.diagnostics import INTERVAL
from movingdots.pooling.gibbs import Draws
from movingdots.pooling.scale import LatentScale
from movingdots.pooling.sites import Sites, integrated
from movingdots.pooling.stacked import cholesky, diagonal, inverse, inverse_root, stack, times

_BISECTIONS = 11


class Individuals(NamedTuple):
    """Each is (sitting, parameter)."""

    estimate: Array
    lower: Array
    upper: Array
    learned: Array
    """How far its own trials narrowed or moved the posterior, as a share of the variance."""


def _without_own_trials(sites: Sites, predictors: Array, draws: Draws) -> tuple[Array, Array]:
    """The mean and covariance that the population and the person's other visits give a sitting."""
    means, covariance = draws.coefficients.transpose(2, 0, 1) @ predictors.T, stack(draws.deviation)
    if not draws.stable.any():
        return means, covariance
    (linear, precision), weight = sites.chosen(draws.bells), inverse(covariance)
    precision, linear = integrated(cholesky(precision + weight), weight, linear)
    linear -= times(precision, means)
    precision, linear = (
        sites.by_person(own).take(sites.person, axis=-1) - own for own in (precision, linear)
    )
    doubt = inverse(precision + inverse(stack(draws.stable)))
    return means + times(doubt, linear), covariance + doubt


def individuals(sites: Sites, predictors: Array, draws: Draws, scale: LatentScale) -> Individuals:
    """From draws with one leading axis. No sitting is drawn, which keeps the intervals steady."""
    prior_means, prior_covariance = _without_own_trials(sites, predictors, draws)
    lower, push, odds = sites.under(prior_means, inverse(prior_covariance))
    root = inverse_root(lower)
    # From here the axes are (normal, parameter), with the normals of each sitting together.
    bell, draw = np.nonzero(odds.T > 1e-5)
    means = times(root.swapaxes(0, 1), push)[:, draw, bell].T
    variances = (root**2).sum(axis=0)[:, draw, bell].T
    sitting, weights = sites.sitting[bell], odds[draw, bell, None] / len(odds)
    firsts = np.flatnonzero(np.diff(sitting, prepend=-1))

    def averaged(values: Array) -> Array:
        return np.add.reduceat(weights * values, firsts)

    centre = averaged(means)
    variance = averaged(variances + (means - centre[sitting]) ** 2)
    sds, ends = np.sqrt(variances), []
    for share in INTERVAL:
        # By Cantelli's inequality the end is within 6.4 SDs of the centre.
        step = 3.2 * np.sqrt(variance)
        end = centre + np.sign(share - 0.5) * step
        for _ in range(_BISECTIONS):
            step = step / 2
            end += step * np.sign(share - averaged(special.ndtr((end[sitting] - means) / sds)))
        ends.append(scale.values(end))
    before = (diagonal(prior_covariance).mean(axis=1) + prior_means.var(axis=1)).T
    moved = (centre - prior_means.mean(axis=1).T) ** 2
    learned = (np.abs(before - variance) + moved) / before
    return Individuals(averaged(scale.mean(means, variances)), ends[0], ends[1], learned)
