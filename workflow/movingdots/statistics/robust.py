"""MATLAB's robustfit with Huber weights (DuMouchel & O'Brien 1989).

statsmodels' RLM is a different estimator, with far smaller standard errors.
"""

from typing import NamedTuple

import numpy as np
from scipy import stats

from movingdots.circular import Array

_HUBER = 1.345
_MAD_OF_NORMAL = 0.6745
_UPPER_QUARTILE_DEVIATION_OF_NORMAL = 1.1503
# In standard deviations. Between the two a value counts less and less.
_UNUSUAL, _WILD = 3, 6


class RobustLine(NamedTuple):
    """Each field is for the intercept, then the slope."""

    coefficients: Array
    errors: Array
    p: Array
    resistant_p: Array
    """robustfit blends the least-squares error into its own, through which one wild value can
    hide any slope. Here that part caps wild residuals. Without any, the two are the same."""


def _distance(values: Array) -> Array:
    """From the median, in standard deviations that wild values do not inflate.

    They are judged among the values that differ from the median, because most may tie:
    lapse rates of 0, say, whose median absolute deviation is then 0.
    """
    deviations = np.abs(values - np.median(values))
    if not deviations.any():
        return deviations
    usual = np.quantile(deviations[deviations > 0], 0.75, method="lower")
    return deviations / usual * _UPPER_QUARTILE_DEVIATION_OF_NORMAL


def robust_sd(values: Array) -> float:
    """The SD without wild values. It is positive unless all the values are equal."""
    weights = np.interp(_distance(values), [_UNUSUAL, _WILD], [1, 0])
    return float(np.sqrt(np.cov(values, aweights=weights, ddof=0)))


def lone_wild(x: Array, y: Array) -> Array:
    """The places of the few pairs with a wild value, which could tilt even Huber's line.

    At most one in twenty: any more are no accident, but part of the population.
    """
    distance = np.maximum(_distance(x), _distance(y))
    wildest = np.argsort(-distance, kind="stable")[: max(len(x) // 20, 1)]
    return wildest[distance[wildest] > _WILD]


def robust_line(x: Array, y: Array) -> RobustLine:
    design = np.column_stack([np.ones_like(x), x])
    n, p = design.shape
    covariance = np.linalg.inv(design.T @ design)
    leverage = np.minimum(np.einsum("ij,jk,ik->i", design, covariance, design), 0.9999)
    coefficients = np.linalg.lstsq(design, y)[0]

    def scaled_residuals(coefficients: Array) -> tuple[Array, float]:
        adjusted = (y - design @ coefficients) / np.sqrt(1 - leverage)
        s = np.median(np.sort(np.abs(adjusted))[p - 1 :]) / _MAD_OF_NORMAL
        s = max(s, 1e-6 * np.std(y))  # more than half the points may lie on the line
        return adjusted / (_HUBER * s), s

    for _ in range(1000):
        root_weight = np.maximum(1, np.abs(scaled_residuals(coefficients)[0])) ** -0.5
        previous = coefficients
        coefficients = np.linalg.lstsq(design * root_weight[:, None], y * root_weight)[0]
        if np.allclose(coefficients, previous, rtol=1e-10, atol=1e-14):
            break

    u, s = scaled_residuals(coefficients)
    m_1 = np.mean(np.abs(u) <= 1)
    m_2 = np.sum((1 - leverage) * np.clip(u, -1, 1) ** 2) / (n - p)
    s_robust = (1 + p / n * (1 - m_1) / m_1) * np.sqrt(m_2) * _HUBER * s / m_1

    def test(values: Array) -> tuple[Array, Array]:
        s_ols = np.linalg.norm(values - design @ np.linalg.lstsq(design, values)[0]) / np.sqrt(
            n - p
        )
        sigma = max(s_robust, np.sqrt((p**2 * s_ols**2 + n * s_robust**2) / (p**2 + n)))
        errors = np.maximum(sigma * np.sqrt(np.diag(covariance)), 1e-150)
        return errors, 2 * stats.t.sf(np.abs(coefficients / errors), n - p)

    line, cap = design @ coefficients, _UNUSUAL * robust_sd(y)
    return RobustLine(coefficients, *test(y), test(np.clip(y, line - cap, line + cap))[1])
