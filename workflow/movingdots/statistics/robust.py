"""MATLAB's robustfit with Huber weights (DuMouchel & O'Brien 1989).

statsmodels' RLM is a different estimator, with far smaller standard errors.
"""

from typing import NamedTuple

import numpy as np
from scipy import stats

from movingdots.circular import Array

_HUBER = 1.345
_MAD_OF_NORMAL = 0.6745


class RobustLine(NamedTuple):
    """Each field is for the intercept, then the slope."""

    coefficients: Array
    errors: Array
    p: Array


def robust_line(x: Array, y: Array) -> RobustLine:
    design = np.column_stack([np.ones_like(x), x])
    n, p = design.shape
    covariance = np.linalg.inv(design.T @ design)
    leverage = np.minimum(np.einsum("ij,jk,ik->i", design, covariance, design), 0.9999)
    coefficients = np.linalg.lstsq(design, y)[0]
    s_ols = np.linalg.norm(y - design @ coefficients) / np.sqrt(n - p)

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
    sigma = max(s_robust, np.sqrt((p**2 * s_ols**2 + n * s_robust**2) / (p**2 + n)))
    errors = np.maximum(sigma * np.sqrt(np.diag(covariance)), 1e-150)
    return RobustLine(coefficients, errors, 2 * stats.t.sf(np.abs(coefficients / errors), n - p))
