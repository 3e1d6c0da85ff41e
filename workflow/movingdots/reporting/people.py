"""Each sitting with its measures of fit and its flags, for the table of people and the pages."""

from typing import Any, NamedTuple

import pandas as pd

from movingdots.analysis.fit_quality import SEPARATOR
from movingdots.pipeline.plan import Plan
from movingdots.reporting.markup import anchor

FLAGS = {
    "excluded": "Excluded",
    "flag": "Doubtful responses",
    "fitted_badly": "Fitted badly",
    "collapsed": "Collapsed",
    "uninformed": "Not informed by the data",
    "on_bound": "On a bound",
    "unconverged": "Not converged",
    "unfitted": "Too few trials",
}
"""The gravest first, each by its column in the tables."""


class Person(NamedTuple):
    """At one visit, if there are visits."""

    key: tuple[str, ...]
    exclusion: dict[str, Any]
    quality: dict[str, Any] | None
    flags: dict[str, list[str]]
    """Each kind, with the reasons, parameters or models that it concerns."""

    @property
    def page(self) -> str:
        return anchor("person", *self.key)

    @property
    def is_doubtful(self) -> bool:
        """A bound alone is not: many people have no lapses."""
        return not self.flags.keys().isdisjoint({"fitted_badly", "collapsed", "uninformed"})

    @property
    def urgency(self) -> tuple[int, float]:
        """Sorts first those who most need a second look."""
        gravest = min((list(FLAGS).index(kind) for kind in self.flags), default=len(FLAGS))
        return gravest, self.quality["p"] if self.quality else 0


def _flags(exclusion: dict[str, Any], quality: dict[str, Any] | None) -> dict[str, list[str]]:
    cells = {"excluded": exclusion["reason"], "flag": exclusion["flag"], **(quality or {})}
    return {
        kind: cell.split(SEPARATOR) if isinstance(cell, str) else []
        for kind in FLAGS
        if (cell := cells.get(kind)) and isinstance(cell, bool | str)
    }


def everyone(plan: Plan, exclusion: pd.DataFrame, quality: pd.DataFrame | None) -> list[Person]:
    def keyed(table: pd.DataFrame) -> dict[tuple[str, ...], dict[Any, Any]]:
        return {tuple(row[name] for name in plan.keys): row for row in table.to_dict("records")}

    fitted = {} if quality is None else keyed(quality)
    return [
        Person(key, row, fitted.get(key), _flags(row, fitted.get(key)))
        for key, row in keyed(exclusion).items()
    ]
