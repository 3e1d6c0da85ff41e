"""Observer models for angle reports, after Karvelis et al. (2018).

The public names load on first use, because every job pays for whatever this file imports.
"""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

_HOMES = {
    **dict.fromkeys(["read", "fit", "simulate", "plot"], "notebook"),
    **dict.fromkeys(["model", "bayesian_observer"], "models.own"),
    **dict.fromkeys(["width", "proportion", "angle", "number"], "models.parameters"),
    **dict.fromkeys(["posterior_mean", "sample", "cosine_loss"], "models.readouts"),
    "efficient": "models.encodings",
    "von_mises": "circular",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"movingdots has no {name!r}. It has {', '.join(_HOMES)}.")
    return getattr(import_module(f"movingdots.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
