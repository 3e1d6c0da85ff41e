"""What is asked of the pooled model: its predictors, and the contrasts that answer the question."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from formulaic import model_matrix
from pandas.api.types import is_numeric_dtype

from movingdots.circular import Array
from movingdots.pooling.predictors import complete_cases, standardised, term
from movingdots.statistics import MIN_PAIRS

# The fewest people on whom a level, or a change within it, may rest.
FEWEST = 3
# A trait's effect is the difference between half an SD above its mean and half an SD below.
_HALF_SD = {"low": -0.5, "high": 0.5}

Cell = tuple[str, str]
"""A level and a visit. Either is empty where there are none."""


class Contrast(NamedTuple):
    group: str
    visit: str
    """These are compared with the baseline and the first visit. Each may be empty."""
    per: str
    weights: Mapping[Cell, float]
    n: int
    """The people who were seen in any of its cells."""
    problem: str
    """Why it is not estimated, or else empty."""


def sittings_table(keys: Sequence[tuple[str, ...]], visits: Sequence[str]) -> pd.DataFrame:
    """A study with no visits has one, with an empty name."""
    table = pd.DataFrame([(*key, "")[:2] for key in keys], columns=["participant", "visit"])
    return table.astype({"visit": pd.CategoricalDtype(list(visits) or [""], ordered=True)})


class Regression:
    """The effects of one trait or grouping, the `focus`, or with none those of the visits alone.

    `sittings` is a `sittings_table`. `people` has numbers for traits and text for factors.
    `levels` are the focus's, with the baseline first.
    """

    def __init__(
        self,
        sittings: pd.DataFrame,
        people: pd.DataFrame,
        focus: str | None = None,
        levels: Sequence[str] = (),
        covariates: Sequence[str] = (),
    ) -> None:
        self.sittings, self.focus = sittings, focus
        self.visits = list(sittings["visit"].cat.categories)
        self.levels = list(levels) or ([*_HALF_SD] if focus else [""])
        self._grouped = bool(levels)
        people = people.reindex(sittings["participant"].unique())
        known = complete_cases(people, focus, covariates)
        self.n, self.left_out = len(known), len(people) - len(known)
        self.used = np.flatnonzero(sittings["participant"].isin(known.index))
        own = sittings.iloc[self.used]
        self._seen = (
            pd.crosstab(own["participant"], own["visit"])
            .reindex(known.index, columns=self.visits, fill_value=0)
            .astype(bool)
        )
        self._level = known[focus] if focus and levels else None
        self._problem = ""
        if self.n < MIN_PAIRS:
            self._problem = f"fewer than {MIN_PAIRS} people have the values that it needs"
        elif focus and known[focus].nunique() < 2:
            self._problem = f"everyone who has the values that it needs has the same {focus}"
        varying = known.loc[:, known.nunique() > 1]
        self.adjusted_for = [name for name in varying if name != focus]
        columns = sum(1 if is_numeric_dtype(c) else c.nunique() - 1 for _, c in varying.items())
        if not self._problem and self.n - 1 - columns < FEWEST:
            self._problem = f"{self.n} people are too few for so many levels and covariates"
        self.cells: dict[Cell, Array] = {}
        """The predictors of each cell's mean, with the covariates at their means."""
        self.predictors = np.empty((len(own), 0)) if self._problem else self._matrix(varying, own)

    def _matrix(self, known: pd.DataFrame, sittings: pd.DataFrame) -> Array:
        # Users' names stay out of the formula, which is code.
        columns = {f"x{i}": standardised(column) for i, (_, column) in enumerate(known.items())}
        people = pd.DataFrame(columns, known.index)
        visit = sittings["visit"].cat.remove_unused_categories()
        terms, when = [term(name, column) for name, column in columns.items()], term("visit", visit)
        if visit.nunique() > 1:
            terms += [when, *(f"{each}:{when}" for each in terms)]
        table = people.loc[sittings["participant"]].reset_index(drop=True).assign(visit=visit.array)
        matrix = model_matrix(" + ".join(["1", *terms]), table)
        cells = [cell for cell in product(self.levels, self.visits) if self.count(cell[0], cell[1])]
        # Everyone is put in each cell in turn, which averages over the covariates as they are.
        everyone = people.iloc[np.tile(np.arange(self.n), len(cells))].reset_index(drop=True)
        level, at = (np.repeat(each, self.n) for each in zip(*cells, strict=True))
        everyone["visit"] = pd.Series(at, dtype=visit.dtype)
        if self._grouped:
            everyone["x0"] = pd.Series(level, dtype=people["x0"].dtype)
        elif self.focus:
            everyone["x0"] = pd.Series(level).map(_HALF_SD)
        rows = np.asarray(matrix.model_spec.get_model_matrix(everyone), float)
        means = rows.reshape(len(cells), self.n, -1).mean(axis=1)
        self.cells = dict(zip(cells, means, strict=True))
        return np.asarray(matrix, float)

    @property
    def can_run(self) -> bool:
        return not self._problem

    def count(self, level: str, *visits: str) -> int:
        """The people of this level who were seen at all these visits."""
        seen = self._seen[list(visits)].all(axis=1)
        return int((seen if self._level is None else seen & (self._level == level)).sum())

    @property
    def repeated(self) -> int:
        """The people who were seen more than once."""
        return int((self._seen.sum(axis=1) > 1).sum())

    def _shortage(self, levels: Sequence[str], *visits: str) -> str:
        for level in levels:
            if (count := self.count(level, *visits)) < FEWEST:
                who = ["nobody", "only one person"][count] if count < 2 else f"only {count} people"
                where = f" in {self.focus} {level}" * self._grouped
                when = f" at {'both visits' if visits[1:] else 'visit'} {' and '.join(visits)}"
                return f"it would rest on {who}{where}{when * (len(self.visits) > 1)}"
        return ""

    def row(self, weights: Mapping[Cell, float]) -> Array:
        """A contrast of cells, as weights on the coefficients."""
        return np.sum([weight * self.cells[cell] for cell, weight in weights.items()], axis=0)

    def estimable(self, weights: Mapping[Cell, float]) -> bool:
        """Whether the sittings fix this contrast, without help from the prior."""
        row = self.row(weights)
        through = np.linalg.lstsq(self.predictors.T, row)[0]
        return bool(np.allclose(self.predictors.T @ through, row, atol=1e-6))

    def _contrast(
        self,
        names: tuple[str, str, str],
        levels: Mapping[str, float],
        visits: Mapping[str, float],
        shortage: str,
    ) -> Contrast:
        weights = {(i, j): levels[i] * visits[j] for i, j in product(levels, visits)}
        problem = self._problem or shortage
        if not problem and not self.estimable(weights):
            problem = "among the people seen at each visit it cannot be told from other effects"
        seen = self._seen[list(visits) or self.visits].any(axis=1)
        count = (seen if self._level is None else seen & self._level.isin(list(levels))).sum()
        return Contrast(*names, weights, int(count), problem)

    def _changes(self, label: str, per: str, levels: Mapping[str, float]) -> Iterator[Contrast]:
        first, *later = self.visits
        for visit in later:
            names = label, visit, f"{per}visit {visit} minus visit {first}"
            shortage = self._shortage(list(levels), first, visit)
            yield self._contrast(names, levels, {first: -1, visit: 1}, shortage)

    def contrasts(self) -> Iterator[Contrast]:
        """A level's effect is its mean over the visits at which it and the baseline were seen."""
        if self.focus is None:
            yield from self._changes("", "", {"": 1})
        baseline, *others = self.levels
        for level in others:
            pair = {baseline: -1, level: 1}
            label = level if self._grouped else ""
            per = f"group {level} minus group {baseline}" if self._grouped else "SD"
            shortages = {visit: self._shortage(list(pair), visit) for visit in self.visits}
            shared = [visit for visit, shortage in shortages.items() if not shortage]
            some = f", at visit {' and '.join(shared)}" * (0 < len(shared) < len(self.visits))
            yield self._contrast(
                (label, "", per + some),
                pair,
                {visit: 1 / len(shared) for visit in shared},
                "" if shared else shortages[self.visits[0]],
            )
            yield from self._changes(label, f"{per}, ", pair)
