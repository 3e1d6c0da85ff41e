"""Every table and figure of a run, and what each needs.

Snakemake loads this at start-up, so it stays light. `needs.py` says what a need means.
"""

from movingdots.pipeline.catalogue import behaviour, effects, models
from movingdots.pipeline.catalogue.entries import Figure

TABLES = behaviour.TABLES | models.TABLES | effects.TABLES

FIGURES = behaviour.FIGURES | models.FIGURES | effects.FIGURES
"""A table whose name ends in ? is drawn if the run has it."""

STUDY_FIGURES = models.STUDY_FIGURES | effects.STUDY_FIGURES
"""Those of the named targets, which need no cohort."""


def all_needs(figure: Figure) -> list[str]:
    required = [TABLES[name] for name in figure.tables if not name.endswith("?")]
    return [*(need for table in required for need in table.needs), *figure.needs]


def label(name: str) -> str:
    """How a reader refers to a figure, or else a table."""
    series, _, number = name.partition("_")
    if name in FIGURES and number.isdigit():
        return f"{series.capitalize()} Figure {int(number)}"
    return f"figures/{name}" if name in FIGURES else f"tables/{name}.csv"


def titled(name: str) -> str:
    return f"{label(name)} ({(FIGURES[name] if name in FIGURES else TABLES[name]).title})"
