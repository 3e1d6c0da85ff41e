"""A sum of Gaussian bells that stands in for one sitting's likelihood.

The likelihood is costly and can have any shape. Bells are cheap, and make every step of the
population's sampler a draw from a known distribution.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from movingdots.circular import Array

# No bell may peak further than this above the best log-likelihood that was met. One that did would
# reward a population for spreading to where nothing was evaluated.
_HEADROOM = 1.0
_MOST_STEPS, _GAIN = 12, 0.03


class Normal(NamedTuple):
    mean: Array
    covariance: Array

    @classmethod
    def of_mixture(cls, weights: Array, means: Array, covariances: Array) -> Normal:
        """With the same mean and covariance."""
        apart = means - (mean := weights @ means)
        return cls(mean, np.tensordot(weights, covariances, 1) + (weights * apart.T) @ apart)

    def log_density(self, points: Array) -> Array:
        """Up to a constant that depends on the dimension alone."""
        lower = np.linalg.cholesky(self.covariance)
        scores = (points - self.mean) @ np.linalg.inv(lower).T
        return -np.einsum("ni,ni->n", scores, scores) / 2 - np.log(lower.diagonal()).sum()

    def marginal(self, kept: Array) -> Normal:
        return Normal(self.mean[kept], self.covariance[np.ix_(kept, kept)])


def shares(log_values: Array) -> tuple[Array, Array]:
    """The log of the sum over the first axis, and each term's share of it."""
    top = log_values.max(axis=0)
    terms = np.exp(log_values - top)
    total = terms.sum(axis=0)
    return top + np.log(total), terms / total


class Bells(NamedTuple):
    """Σ exp(height − |slopes @ (z, 1)|² / 2). A bell may be flat along any direction."""

    heights: Array
    slopes: Array
    """(bell, dimension, dimension + 1)."""

    @classmethod
    def around(cls, centre: Array, root: Array, height: float = 0) -> Bells:
        """One bell, whose precision is root.T @ root."""
        return cls(np.array([height]), np.column_stack([root, -root @ centre])[None])

    def _scores(self, points: Array) -> tuple[Array, Array]:
        scores = self.slopes[..., :-1] @ points.T + self.slopes[..., -1:]
        return scores, self.heights[:, None] - np.einsum("kin,kin->kn", scores, scores) / 2

    def __call__(self, points: Array) -> Array:
        """The log of the sum."""
        return shares(self._scores(points)[1])[0]

    def quadratics(self) -> tuple[Array, Array, Array]:
        """Each bell's log as constant + linear @ z − z @ precision @ z / 2."""
        form = self.slopes.mT @ self.slopes
        return self.heights - form[:, -1, -1] / 2, -form[:, :-1, -1], form[:, :-1, :-1]

    def posterior(self, prior: Normal) -> tuple[Array, Array, Array]:
        """The weights, means and covariances of a mixture of normals."""
        constant, linear, precision = self.quadratics()
        prior_precision = np.linalg.inv(prior.covariance)
        covariances = np.linalg.inv(precision + prior_precision)
        linear = linear + prior_precision @ prior.mean
        means = np.matvec(covariances, linear)
        masses = constant + (np.vecdot(linear, means) + np.linalg.slogdet(covariances)[1]) / 2
        return shares(masses)[1], means, covariances

    def with_bell_at(self, point: Array, height: float, root: Array) -> Bells:
        new = Bells.around(point, root, height)
        return Bells(*map(np.concatenate, zip(self, new, strict=True)))


def fitted(start: Bells, points: Array, values: Array, log_weights: Array, power: float) -> Bells:
    """The bells whose posterior is nearest to the sampled one, by Levenberg–Marquardt.

    `values` are log-likelihoods, whose best is 0, and `log_weights` are the points' importance
    weights. The loss is the Kullback–Leibler divergence, so that the posterior's mean and
    covariance are matched, after raising both sets of weights to `power`.
    """
    log_wanted = power * log_weights - shares(power * log_weights)[0]
    wanted, (count, size, _) = np.exp(log_wanted), start.slopes.shape
    # In whitened coordinates one damping suits every direction, and single precision is enough.
    centre = wanted @ points
    spread = np.cov(points.T, aweights=wanted + 1e-9, ddof=0).reshape(size, size)
    frame = np.eye(size + 1)
    frame[:-1] = np.column_stack([np.linalg.cholesky(spread), centre])
    padded = np.linalg.solve(frame, np.vstack([points.T, np.ones(len(points))]))
    white, padded = padded[:-1].T, padded.astype(np.float32)
    rows, columns = np.triu_indices(size, m=size + 1)

    def judged(bells: Bells) -> tuple[float, Array, Array, Array]:
        scores, logs = bells._scores(white)
        total, parts = shares(logs)
        excess = power * (total - values)
        found = np.exp(np.minimum(log_wanted + excess, 30))
        return float((found - wanted * (1 + excess)).sum()), excess, parts, scores

    bells = Bells(start.heights, np.linalg.qr(start.slopes @ frame).R)
    loss, excess, parts, scores = judged(bells)
    damping = 1e-3
    for _ in range(_MOST_STEPS):
        # With these weights, least squares on the logs has the divergence's gradient.
        gap = np.abs(excess) + 1e-9
        larger = np.exp(np.minimum(log_wanted + np.maximum(excess, 0), 30))
        roots = np.sqrt(larger * -np.expm1(-gap) / gap)
        scaled = (parts * roots).astype(np.float32)[:, None]
        jacobian = np.empty((count, 1 + len(rows), len(points)), np.float32)
        jacobian[:, :1] = scaled
        np.multiply(
            (scores.astype(np.float32) * -scaled)[:, rows], padded[columns], jacobian[:, 1:]
        )
        # Numbers too small for single precision would slow the product many times over.
        jacobian += 1e-10
        flat = jacobian.reshape(-1, len(points))
        curvature = (flat @ flat.T).astype(float)
        gradient = (flat @ (roots * excess / power).astype(np.float32)).astype(float)
        held = np.zeros(jacobian.shape[:2])
        held[:, 0] = (bells.heights >= _HEADROOM) & (gradient.reshape(count, -1)[:, 0] < 0)
        unit = np.trace(curvature) / len(flat)
        while damping < 1e3:
            ridge = np.diag(unit * (damping + 1e6 * held.ravel()))
            step = linalg.lapack.dposv(curvature + ridge, -gradient)[1].reshape(count, -1)
            trial = Bells(np.minimum(bells.heights + step[:, 0], _HEADROOM), bells.slopes.copy())
            trial.slopes[:, rows, columns] += step[:, 1:]
            if (outcome := judged(trial))[0] < loss:
                break
            damping *= 6
        else:
            break
        gain, bells, damping = loss - outcome[0], trial, max(damping / 5, 1e-5)
        loss, excess, parts, scores = outcome
        if gain < _GAIN * loss + 1e-6:
            break
    return Bells(bells.heights, bells.slopes @ np.linalg.inv(frame))
