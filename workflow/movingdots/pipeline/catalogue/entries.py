"""The form of the catalogue's entries."""

from typing import NamedTuple


class Output(NamedTuple):
    title: str
    needs: tuple[str, ...] = ()


class Figure(NamedTuple):
    title: str
    drawing: str
    """Its module and function under `figures/`."""
    tables: tuple[str, ...]
    needs: tuple[str, ...] = ()
    """Beyond what its tables need."""
