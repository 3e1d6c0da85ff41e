"""Whether this cohort's design can pick out the model that leads.

Some sittings are answered anew from their fits of the leader and of a close rival, and both
models are fitted to those answers. A cohort that follows the leader must favour it, and one that
follows the rival must not give the leader the margin that it has in the data.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from movingdots.analysis.fits import Fits
from movingdots.analysis.verdict import HELD_OUT, deciding
from movingdots.data.sitting import Design, Key, Sitting
from movingdots.fitting.maximum import maximum_near
from movingdots.fitting.objective import Objective
from movingdots.fitting.result import Fit
from movingdots.likelihood.likelihood import Likelihood
from movingdots.models.definition import Model
from movingdots.pipeline.study import Study
from movingdots.seeding import stream
from movingdots.simulation.sittings import simulate
from movingdots.statistics import SIGNIFICANCE
from movingdots.statistics.model_selection import TIE

_RIVALS, _POWER, _REFINEMENT = 2, 0.9, 4
# Sittings are simulated a batch at a time, until the answer is beyond doubt or the work is spent.
_BATCH, _MOST_SITTINGS, _MOST_TRIALS = 6, 24, 30_000
_DOUBTFUL = (0.005, 0.98)
COLUMNS = [
    "reference",
    "leader",
    "rival",
    "simulated",
    "n",
    "recovered",
    "mean_margin",
    "observed_margin",
    "chance",
    "passed",
]


def _contains(model: Model, other: Model, design: Design) -> bool:
    smaller = model.contained(design)
    return smaller is not None and (smaller.name == other.name or _contains(smaller, other, design))


def _margin(leader: Fit, rival: Fit, criterion: str) -> float:
    """AIC stands in for held-out likelihood, which it estimates with no further fit."""
    if criterion == HELD_OUT:
        return (leader.loglik - leader.k) - (rival.loglik - rival.k)
    return rival.bic - leader.bic


def _refitted(model: Model, real: Fit, answered: Sitting) -> Fit:
    """Simulated answers resemble the real ones, so the search starts from the real maxima."""
    likelihood = Likelihood(model, answered)
    vector, *others = map(likelihood.map.vector, [real.parameters, *real.other_maxima])
    if len(vector):
        vector = maximum_near(Objective(likelihood), answered, [vector, *others], effort=1)
    loglik = float(likelihood(vector[None], _REFINEMENT)[0])
    return replace(real, loglik=loglik, bic=real.k * math.log(real.n) - 2 * loglik)


def chance_above(threshold: float, margins: list[float], people: int) -> float:
    """That the mean margin of a cohort exceeds it, allowing for how few were simulated."""
    spread = np.std(margins, ddof=1) * math.sqrt(1 / people + 1 / len(margins))
    return float(special.stdtr(len(margins) - 1, (np.mean(margins) - threshold) / (spread + TIE)))


def _simulated_margins(
    study: Study,
    fits: Fits,
    source: Model,
    pair: list[Model],
    keys: list[Key],
    criterion: str,
    seed: int,
) -> Iterator[float]:
    """One for each of as many sittings as the work allows, taken in a random order."""
    trials = np.mean([fits[*key, source.name].n for key in keys])
    most = np.clip(len(keys), 2 * _BATCH, _MOST_SITTINGS)
    count = int(np.clip(_MOST_TRIALS // trials, _BATCH, most))
    rng = stream(seed, "leader recovery", source.name)
    for index in islice(cycle(rng.permutation(len(keys))), count):
        key = keys[index]
        answered = simulate(source, fits[*key, source.name].parameters, study.responses(*key), rng)
        leader, rival = (_refitted(model, fits[*key, model.name], answered) for model in pair)
        yield _margin(leader, rival, criterion)


def _contest(
    study: Study, fits: Fits, leader: Model, rival: Model, criterion: str, seed: int
) -> Iterator[dict[str, Any]]:
    real = {
        key: _margin(fits[*key, leader.name], fits[*key, rival.name], criterion)
        for key in map(tuple, study.plan.sittings)
    }
    keys = [key for key, margin in real.items() if not math.isnan(margin)]
    observed, people = float(np.mean([real[key] for key in keys])), len({key[0] for key in keys})
    for source in (leader, rival):
        own = source is leader
        pending = _simulated_margins(study, fits, source, [leader, rival], keys, criterion, seed)
        margins: list[float] = []
        chance = math.nan
        while batch := list(islice(pending, _BATCH)):
            margins += batch
            chance = chance_above(0 if own else observed, margins, people)
            if chance < _DOUBTFUL[0] or chance > _DOUBTFUL[1]:
                break
        yield {
            "leader": leader.name,
            "rival": rival.name,
            "simulated": source.name,
            "n": len(margins),
            "recovered": sum((margin if own else -margin) > TIE for margin in margins),
            "mean_margin": np.mean(margins),
            "observed_margin": observed,
            "chance": chance,
            "passed": chance >= _POWER if own else chance < SIGNIFICANCE,
        }


def leader_recovery_table(
    study: Study, fits: Fits, models: Mapping[str, Model], margins: pd.DataFrame, seed: int
) -> pd.DataFrame:
    """Only for a leader that is clearly ahead of every rival, since no other could be named."""
    rows = []
    for reference, own in deciding(margins).items():
        if not own["clear"].all():
            continue
        leader, criterion = models[own["leader"].iloc[0]], own["criterion"].iloc[0]
        # To beat a model that contains the leader says only that its additions are not needed.
        rivals = [n for n in own["rival"] if not _contains(models[n], leader, study.design)]
        rows += [
            {"reference": reference, **row}
            for name in rivals[:_RIVALS]
            for row in _contest(study, fits, leader, models[name], criterion, seed)
        ]
    return pd.DataFrame(rows, columns=COLUMNS)
