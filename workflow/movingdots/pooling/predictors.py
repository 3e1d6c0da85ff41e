"""Traits, groups and covariates as columns of numbers, and which of them cannot be told apart."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from formulaic import model_matrix

from movingdots.errors import InputError

# A column is taken as fixed by others if they leave under this share of its SD, which allows for
# rounding: age in months beside age in years.
_LEFT_OVER = 0.01


def complete_cases(
    people: pd.DataFrame, focus: str | None, covariates: Sequence[str]
) -> pd.DataFrame:
    """Who has the focus and every covariate. The focus is no covariate of itself."""
    return people[list(dict.fromkeys([focus, *covariates] if focus else []))].dropna()


def standardised(column: pd.Series) -> pd.Series:
    """Numbers as z-scores, and text as a factor."""
    if pd.api.types.is_numeric_dtype(column):
        return (column - column.mean()) / column.std()
    return column.astype("category")


def term(name: str, column: pd.Series) -> str:
    """In a formula. Orthonormal contrasts give the same prior to every pair of levels."""
    return name if pd.api.types.is_numeric_dtype(column) else f"C({name}, contr.poly)"


def _entangled(table: pd.DataFrame) -> list[str]:
    """A smallest set of columns of which one is fixed by the rest, or none."""
    bases = {}
    for name, column in table.items():
        block = np.asarray(model_matrix(term("x", column), standardised(column).to_frame("x")))
        # Without the intercept, and orthogonal to it.
        bases[str(name)] = np.linalg.qr(block)[0][:, 1:]

    def deficiency(names: Sequence[str]) -> int:
        joined = np.hstack([bases[name] for name in names])
        return joined.shape[1] - int(np.linalg.matrix_rank(joined, _LEFT_OVER / np.sqrt(2)))

    if len(bases) < 2 or not deficiency(list(bases)):
        return []
    names = list(bases)
    for name in bases:
        if deficiency(rest := [other for other in names if other != name]):
            names = rest
    return names


def refuse_collinear(people: pd.DataFrame, foci: Sequence[str], covariates: Sequence[str]) -> None:
    """Raises InputError unless each trait's and grouping's effect can be told from the covariates'.

    `people` has a row for each included person, with numbers for traits and text for factors.
    """
    for name in covariates:
        if people[name].nunique() < 2:
            raise InputError(
                f"The covariate {name!r} does not vary among the included people, so nothing can "
                "be adjusted for it. Correct the participants table, or take it out of "
                "'covariates'."
            )
    for focus in foci:
        table = complete_cases(people, focus, covariates)
        if table[focus].nunique() > 1 and (names := _entangled(table.loc[:, table.nunique() > 1])):
            raise InputError(
                f"The columns {', '.join(map(repr, names))} of the participants table are "
                f"collinear among the {len(table)} people who have {focus!r} and every covariate: "
                "one follows from the rest, so their effects cannot be told apart. Take one out "
                "of 'covariates'."
            )
