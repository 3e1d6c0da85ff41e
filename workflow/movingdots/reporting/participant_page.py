"""A page for each participant, where a user sees who needs a second look."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from movingdots.analysis import priors
from movingdots.analysis.fits import Fits
from movingdots.analysis.predictions import fitted_prediction
from movingdots.circular import Array
from movingdots.config import Settings
from movingdots.data.trials import (
    STAIRCASES,
    errors,
    high_contrast,
    low_contrast,
    no_stimulus,
    seen,
    settled,
)
from movingdots.figures.wording import directions
from movingdots.fitting.result import Fit
from movingdots.models import MODELS
from movingdots.pipeline.study import Study
from movingdots.reporting.charts import HEIGHT, WIDTH, Chart
from movingdots.reporting.templates import TEMPLATES

_BIN_EDGES = np.linspace(-180, 180, 46)


def _histogram(title: str, x_label: str, angles: "pd.Series | Array", guides: list[float]) -> Chart:
    chart = Chart(
        f"{title} (n = {len(angles)})", x_label, "Density (per °)", (-180, 180), guides, 90
    )
    density = np.histogram(angles, _BIN_EDGES)[0] / max(len(angles), 1) / np.diff(_BIN_EDGES)
    chart.add("bars", np.repeat(_BIN_EDGES, 2), np.pad(np.repeat(density, 2), 1))
    return chart


def _curves(fits: Mapping[str, Fit]) -> dict[str, Fit]:
    """By style: BAYES, and the model with the lowest BIC on the same trials."""
    fitted = [fit for fit in fits.values() if not fit.skipped]
    comparable = [fit for fit in fitted if not MODELS[fit.model].detects] or fitted
    if not comparable:
        return {}
    first, best = comparable[0], min(comparable, key=lambda fit: fit.bic)
    return {"first": first} if best is first else {"first": first, "second": best}


def _response_charts(study: Study, trials: pd.DataFrame, curves: Mapping[str, Fit]) -> list[Chart]:
    shown = seen(settled(low_contrast(trials))).groupby("direction")["estimate"]
    stimuli = np.array(list(shown.groups), float)
    charts = [
        _histogram(f"Shown {directions([stimulus])}", "Estimate (°)", estimates, [stimulus])
        for stimulus, (_, estimates) in zip(stimuli.tolist(), shown, strict=True)
    ]
    for style, fit in curves.items() if charts else ():
        prediction = fitted_prediction(fit, study.design, stimuli, 240)
        for chart, density in zip(charts, prediction.density, strict=True):
            chart.add(style, prediction.angles, density)
    return charts


def _other_charts(
    study: Study, trials: pd.DataFrame, bayes: Fit | None, burn_in: int
) -> list[Chart]:
    frequent = study.plan.frequent_directions
    charts = [_histogram("High contrast", "Error (°)", errors(seen(high_contrast(trials))), [0])]
    if "hallucinations" not in study.plan.lacking:
        hallucinated = seen(settled(no_stimulus(trials)))["estimate"]
        charts.append(_histogram("Hallucinations", "Estimate (°)", hallucinated, frequent))
    if bayes and not bayes.skipped:
        charts.append(
            Chart("Prior, by BAYES", "Direction (°)", "Density (per °)", (-180, 180), frequent, 90)
        )
        charts[-1].add("first", priors.DIRECTIONS, priors.prior_density(bayes))
    if "staircases" not in study.plan.lacking:
        charts.append(
            Chart(
                "Staircases: 2/1 red, 4/1 black", "Trial", "Contrast", (0, len(trials)), [burn_in]
            )
        )
        for name in STAIRCASES:
            steps = trials[trials["condition"] == name].dropna(subset="contrast")
            charts[-1].add(name, steps["trial"], steps["contrast"])
    return charts


def write_pages(study: Study, fits: Fits, settings: Settings, folder: Path) -> None:
    folder.mkdir()
    template = TEMPLATES.get_template("participant.html.j2")
    for exclusion in study.exclusion.to_dict("records"):
        person = exclusion["participant"]
        own = {model: fits[person, model] for model in study.plan.models if (person, model) in fits}
        trials, curves = study.trials_of[(person,)], _curves(own)
        page = template.render(
            plan=study.plan,
            exclusion=exclusion,
            fit_sets=[
                [fit for fit in own.values() if MODELS[fit.model].detects == d]
                for d in (False, True)
            ],
            curves=curves,
            responses=_response_charts(study, trials, curves),
            others=_other_charts(study, trials, own.get("BAYES"), settings["design"]["burn_in"]),
            chart_size=(WIDTH, HEIGHT),
        )
        (folder / f"{person}.html").write_text(page, encoding="utf-8")
