"""Weighted samples."""

from typing import Any

import numpy as np
from scipy import special, stats

from movingdots.circular import Array

INTERVAL = (0.025, 0.975)


def effective_size(log_weights: Array) -> float:
    """How many independent draws the sample is worth."""
    return float(1 / (special.softmax(log_weights) ** 2).sum())


def heavy_tailed(centre: Array, covariance: Array) -> Any:
    """A proposal. Its tails must outlast the target's, or a few weights swamp the rest."""
    return stats.multivariate_t(centre, covariance, df=7)


def fitted_proposal(points: Array, log_weights: Array) -> Any:
    """Matches a weighted sample, whose weights are first flattened if too few count."""
    while (
        effective_size(log_weights) < 4 * points.shape[1]
        and np.ptp(log_weights[np.isfinite(log_weights)]) > 1
    ):
        log_weights = 0.7 * log_weights
    weights = special.softmax(log_weights)
    covariance = np.cov(points.T, aweights=weights) + 1e-9 * np.eye(points.shape[1])
    return heavy_tailed(weights @ points, covariance)


def resampled(log_weights: Array, count: int, rng: np.random.Generator) -> Array:
    """Indices in proportion to the weights, by systematic resampling."""
    cumulative = np.cumsum(special.softmax(log_weights))
    return np.searchsorted(cumulative, (np.arange(count) + rng.random()) / count * cumulative[-1])


def summary(values: Array, weights: Array) -> Array:
    """For each column: the mean, and the ends of the central 95% interval."""
    ends = np.quantile(values, INTERVAL, axis=0, weights=weights, method="inverted_cdf")
    return np.column_stack([np.average(values, axis=0, weights=weights), *ends])
