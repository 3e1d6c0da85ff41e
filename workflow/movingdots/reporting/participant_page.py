"""A page for each participant, where a user sees why someone needs a second look."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from movingdots.analysis.fit_quality import Curves
from movingdots.analysis.responses import Histogram, histogram
from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.data.trials import STAIRCASES
from movingdots.figures.labels import Labels
from movingdots.figures.style import BLACK, SECOND, Style
from movingdots.fitting.result import Fit
from movingdots.pipeline.study import Study
from movingdots.reporting.charts import Chart, XAxis, round_up
from movingdots.reporting.people import Person, everyone
from movingdots.reporting.templates import TEMPLATES, shared_context

_DRAWN = ["trial", "condition", "direction", "estimate", "contrast", "seen", "settled"]


class Pages:
    def __init__(
        self,
        study: Study,
        fits: Mapping[tuple[str, ...], Fit],
        quality: pd.DataFrame,
        curves: Mapping[tuple[str, ...], Curves],
        settings: Settings,
    ) -> None:
        self._study, self._plan, self._fits, self._curves = study, study.plan, fits, curves
        self._context = shared_context(study.plan, settings)
        self._style: Style = self._context["style"]
        self._labels: Labels = self._context["labels"]
        self._burn_in = settings["design"]["burn_in"]
        self._people = everyone(study.plan, study.exclusion, quality)

    @cached_property
    def _trials(self) -> dict[tuple[str, ...], dict[str, Array]]:
        """As arrays, since selecting rows of a data frame would take longer than all the rest."""
        trials = self._study.all_trials
        columns = {name: trials[name].to_numpy() for name in _DRAWN}
        return {
            key if isinstance(key, tuple) else (key,): {n: all[rows] for n, all in columns.items()}
            for key, rows in trials.groupby(self._plan.keys).indices.items()
        }

    def _around(self, length: int) -> Array:
        return np.linspace(-self._plan.period / 2, self._plan.period / 2, length)

    def _chart(self, title: str, label: str, guides: list[float]) -> Chart:
        half = self._plan.period / 2
        return Chart(title, XAxis(label, -half, half, half / 2), "Density (per °)", guides)

    def _bars(self, title: str, label: str, guides: list[float], counted: Histogram) -> Chart:
        chart = self._chart(f"{title} (n = {counted.n})", label, guides)
        chart.bars(self._around(len(counted.density) + 1), counted.density)
        return chart

    def _responses(self, curves: Curves) -> Iterator[Chart]:
        for panel in curves.panels:
            title, label = self._labels.of_panel(panel)
            guides = [0.0] if panel.of_errors else list(panel.directions)
            chart = self._bars(title, label, guides, panel.observed)
            for model, density in panel.predicted.items():
                kind = "curve" if model == self._plan.reference_model else "curve dashed"
                colour = self._style.model_colour(model)
                chart.line(self._around(len(density)), density, colour, kind)
            yield chart

    def _priors(self, curves: Curves) -> Iterator[Chart]:
        plan = self._plan
        for level, density in curves.priors.items():
            title = f"At {self._labels.of_level(*level)}" if level else "Prior"
            chart = self._chart(title, "From the reference (°)", plan.frequent_directions)
            colour = self._style.model_colour(plan.reference_model)
            chart.line(self._around(len(density)), density, colour)
            yield chart

    def _task(self, key: tuple[str, ...]) -> Iterator[Chart]:
        plan, trials = self._plan, self._trials[key]
        condition, seen, estimate = trials["condition"], trials["seen"], trials["estimate"]
        if (high := condition == "high").any():
            errors = (estimate - trials["direction"])[high & seen]
            yield self._bars("High contrast", "Error (°)", [0], histogram(errors, plan.period))
        if "hallucinations" not in plan.lacking:
            counted = histogram(
                estimate[(condition == "none") & seen & trials["settled"]], plan.period
            )
            yield self._bars("Hallucinations", "Estimate (°)", plan.frequent_directions, counted)
        if "staircases" not in plan.lacking:
            last = round_up(trials["trial"].max())
            guides = [self._burn_in] * (0 < self._burn_in < last)
            chart = Chart("Staircases", XAxis("Trial", 0, last, last / 2), "Contrast", guides)
            for name, colour in zip(STAIRCASES, (SECOND, BLACK), strict=True):
                steps = (condition == name) & ~np.isnan(trials["contrast"])
                places, contrasts = trials["trial"][steps], trials["contrast"][steps]
                chart.line(places, contrasts, self._style.colour(colour), "steps")
            yield chart

    def _sitting(self, person: Person) -> dict[str, object]:
        curves = self._curves.get(person.key, Curves([], {}))
        fits = [self._fits[*person.key, model] for model in self._plan.models if person.quality]
        models = self._labels.models
        return {
            "person": person,
            "fit_sets": [
                [fit for fit in fits if not fit.skipped and models[fit.model].detects == detects]
                for detects in (False, True)
            ],
            "responses": list(self._responses(curves)),
            "priors": list(self._priors(curves)),
            "task": list(self._task(person.key)),
        }

    def write(self, folder: Path) -> None:
        """A file for each participant, with an article for each visit."""
        folder.mkdir()
        visits: dict[str, list[Person]] = {}
        for person in self._people:
            visits.setdefault(person.key[0], []).append(person)
        template = TEMPLATES.get_template("participant.html.j2")
        for name, own in visits.items():
            sittings = [self._sitting(person) for person in own]
            page = template.render(self._context, participant=name, sittings=sittings)
            (folder / f"{name}.html").write_text(page, encoding="utf-8")
