"""Random-effects model selection (Stephan et al. 2009; Rigoux et al. 2014)."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import integrate, special, stats

from movingdots.circular import Array

TIE = 1e-6
"""Scores that differ by less are equal."""


class Selection(NamedTuple):
    counts: Array
    """The Dirichlet posterior, from a prior of 1 for each model."""
    exceedance: Array
    omnibus_risk: float
    """The probability that all the models are equally common."""
    protected_exceedance: Array


def _exceedance(counts: Array) -> Array:
    """A Dirichlet's largest share is the largest of independent gamma variables."""

    def others_below(quantile: float) -> Array:
        below = special.gammainc(counts, special.gammaincinv(counts, quantile)[:, None])
        np.fill_diagonal(below, 1)
        return below.prod(axis=1)

    return integrate.quad_vec(others_below, 0, 1, epsabs=1e-9)[0].clip(0, 1)


def select_models(log_evidence: Array) -> Selection:
    """`log_evidence` is (participant, model)."""
    models = log_evidence.shape[1]
    counts = np.ones(models)
    for _ in range(10_000):
        assignment = special.softmax(log_evidence + special.digamma(counts), axis=1)
        counts, previous = 1 + assignment.sum(axis=0), counts
        if np.abs(counts - previous).max() < 1e-10:
            break
    expected_log_share = special.digamma(counts) - special.digamma(counts.sum())
    free_energy = (
        np.sum(assignment * (log_evidence + expected_log_share) + special.entr(assignment))
        + special.gammaln(models)
        + stats.dirichlet.entropy(counts)
    )
    null_evidence = special.logsumexp(log_evidence, axis=1, b=1 / models).sum()
    risk = float(special.expit(null_evidence - free_energy))
    exceedance = _exceedance(counts)
    return Selection(counts, exceedance, risk, exceedance + risk * (1 / models - exceedance))


def best_shares(costs: pd.DataFrame) -> pd.DataFrame:
    """1 for the lowest in each row (person). Models that tie for someone share that person."""
    best = costs.sub(costs.min(axis=1), axis=0) < TIE
    return best.div(best.sum(axis=1), axis=0)
