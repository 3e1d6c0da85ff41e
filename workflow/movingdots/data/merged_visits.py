"""Refuses separate visits that would be analysed as one long sitting."""

import re

import pandas as pd

from movingdots.config import Settings
from movingdots.data.cells import name_key
from movingdots.data.refusal import refuse_trials

_NUMBERED = r"(_?(id|n|no|nr|num|number|index|name))?"
_VISIT = re.compile(r"(visit|session|sess|ses|time_?point|wave|occasion|day|date)" + _NUMBERED)
_BLOCK = re.compile(r"(block|run)" + _NUMBERED)
_TRIAL = re.compile(r"trial" + _NUMBERED)
_SHORTEST_VISIT = 20


def _named(columns: pd.DataFrame, pattern: re.Pattern[str]) -> list[str]:
    return [name for name in columns.columns if pattern.fullmatch(name_key(name))]


def _second_visits(trials: pd.DataFrame, parts: pd.Series, burn_in: int) -> pd.DataFrame:
    """The first trial of each further part of a sitting that is long enough to stand alone."""
    grouped = trials.groupby([trials["participant"], parts])["trial"]
    starts = trials[(grouped.cumcount() == 0) & (grouped.transform("size") > burn_in)]
    return starts[starts["participant"].duplicated()]


def check_merged_visits(trials: pd.DataFrame, columns: pd.DataFrame, settings: Settings) -> None:
    """`trials` are in order. A config that says anything of `visit` is taken at its word."""
    mapped, burn_in = settings["columns"], settings["design"]["burn_in"]
    if "visit" in trials or "visit" in mapped:
        return
    numbers_ignored, shortest = mapped.get("trial", "") is None, max(burn_in, _SHORTEST_VISIT)
    harm = "would be merged into one sitting, with one burn-in and one fit"
    for name in _named(columns, _VISIT) if burn_in or numbers_ignored else []:
        is_run = name_key(name) in (name_key(mapped.get("run") or ""), "date") and "run" in trials
        if not is_run:
            refuse_trials(
                _second_visits(trials, columns[name], shortest),
                name,
                f"seems to start another visit here, and the two {harm}. Set columns: "
                f"{{visit: {name}}}, or columns: {{run: {name}}} if they do continue one sitting.",
            )
    for name in _named(columns, _TRIAL) if numbers_ignored and "run" not in trials else []:
        restarts = pd.to_numeric(columns[name], errors="coerce").diff() < 0
        for block in _named(columns, _BLOCK):
            first_time = ~pd.concat([trials["participant"], columns[block]], axis=1).duplicated()
            restarts &= ~first_time
        refuse_trials(
            _second_visits(trials, restarts.cumsum(), shortest),
            name,
            f"has trial numbers that start again here, as at a second visit, which {harm}. "
            "Add a 'visit' column. If it is only another block, add a 'run' column, or set "
            "columns: {visit: null}.",
        )
