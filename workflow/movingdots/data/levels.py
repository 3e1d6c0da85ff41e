"""The levels of a column: of a grouping, of visits, or of what a parameter is given `by`."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.data import limits
from movingdots.data.cells import is_no_level, is_number, number, value_key
from movingdots.data.labels import natural_order
from movingdots.data.refusal import refuse_trials
from movingdots.errors import InputError


def by_columns(settings: Settings) -> list[str]:
    return sorted({entry["by"] for entry in settings["parameters"].values() if "by" in entry})


def one_spelling(cells: Array) -> Array:
    """So that 0.06 and 0.060, or Control and control, are one level."""
    codes, distinct = pd.factorize(cells)
    texts = [re.sub(r"^(-?\d+),(\d+)$", r"\1.\2", text) for text in distinct]
    keys = {text: value_key(unicodedata.normalize("NFKC", text).rstrip(".,;")) for text in texts}
    chosen = {keys[text]: text for text in sorted(texts, reverse=True)}
    return np.array([chosen[keys[text]] for text in texts], object)[codes]


def in_order(levels: Iterable[str]) -> list[str]:
    """Numbers by their size, then words."""
    return sorted(
        levels,
        key=lambda text: (number(text) if is_number(text) else np.inf, natural_order(text)),
    )


def baseline_first(levels: list[str], name: str, settings: Settings) -> list[str]:
    wanted = settings["baselines"].get(name)
    if wanted is not None and value_key(wanted) not in map(value_key, levels):
        raise InputError(
            f"The config's 'baselines' gives {name!r} the level {wanted!r}, which no included "
            f"participant has. Choose one of {', '.join(levels)}."
        )
    return sorted(levels, key=lambda level: wanted is None or value_key(level) != value_key(wanted))


def check_by_column(scored: pd.DataFrame, cells: pd.Series, name: str) -> None:
    """`scored` are the trials that models may be fitted to, and `cells` are theirs."""
    levels = set(cells.unique())
    gaps = list(filter(is_no_level, levels))
    refuse_trials(
        scored[cells.isin(gaps)],
        name,
        "has no value here, but a parameter is given by this column. Fill it in, or drop such "
        "trials with 'keep'.",
    )
    if len(levels) > limits.MAX_LEVELS:
        raise InputError(
            f"{scored['file'].iloc[0]}, column {name!r}: a parameter is given by this column, "
            f"which has {len(levels):,} different values, above the limit of {limits.MAX_LEVELS} "
            "levels. Each level is fitted apart: put the values into a few bins, or write a model "
            "in which the parameter is a function of the column."
        )
