"""The report, in which every number and verdict comes from this run's tables."""

import platform
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import yaml
from markupsafe import Markup

from movingdots import __version__
from movingdots.analysis.outcomes import BAYES_PARAMETERS
from movingdots.config import Settings
from movingdots.figures.labels import Labels
from movingdots.figures.style import Style
from movingdots.figures.wording import directions
from movingdots.pipeline import catalogue, fingerprint
from movingdots.pipeline.plan import Plan
from movingdots.reporting.contents import Contents
from movingdots.reporting.markup import without_dead_links
from movingdots.reporting.templates import TEMPLATES

# Each has a template, section_<key>.html.j2. One that comes out blank is dropped.
_SECTIONS = {
    "summary": "Summary",
    "task": "Participants",
    "behaviour": "Behaviour",
    "learning": "When expectations emerge",
    "models": "Models",
    "pooling": "Pooled estimates and effects",
    "traits": "Traits",
    "groups": "Groups",
    "recovery": "Parameter recovery",
    "further": "Further figures",
    "published": "Beside the published study",
    "participants": "Each participant",
    "methods": "Methods",
    "files": "Figures and data",
    "settings": "Settings and versions",
    "left_out": "Left out",
}


class _Section(NamedTuple):
    key: str
    heading: str
    html: Markup


def _parameter_summary(people: pd.DataFrame) -> list[dict[Any, Any]]:
    summary = people[[*BAYES_PARAMETERS, "sigma_m"]].agg(["count", "mean", "std", "median"]).T
    return summary[summary["count"] > 0].reset_index(names="parameter").to_dict("records")


def _converged_contrasts(staircases: pd.DataFrame, burn_in: int) -> list[dict[Any, Any]]:
    after = staircases[staircases["trial"] > burn_in]
    means = after.groupby(["group", "staircase"], sort=False)[["mean", "sd"]].mean()
    return means.reset_index().to_dict("records")


def _second_looks(exclusion: pd.DataFrame, fits: pd.DataFrame) -> list[dict[str, Any]]:
    """Each person with what their page flags. Large models sit on a bound routinely."""
    skipped = fits["skipped"].notna()
    bounds = fits[fits["model"] == "BAYES"].set_index("participant")["on_bound"].dropna()
    unfitted, unconverged = (
        fits[rows].groupby("participant")["model"].agg(list)
        for rows in (skipped, ~skipped & ~fits["converged"])
    )
    return [
        {
            "id": person,
            "excluded": None if included else reason,
            "on_bound": str(bounds.get(person, "")).split(),
            "unfitted": unfitted.get(person, []),
            "unconverged": unconverged.get(person, []),
        }
        for person, included, reason in exclusion[["participant", "included", "reason"]].to_numpy()
    ]


def render_report(
    plan: Plan,
    tables: Mapping[str, pd.DataFrame],
    figures: Mapping[str, Path],
    published: Path,
    settings: Settings,
    snakemake_version: str,
    table_files: Mapping[str, Path] | None = None,
) -> str:
    def rows(table: str, **wanted: object) -> list[dict[Any, Any]]:
        """None if the table was left out."""
        found = tables.get(table, pd.DataFrame(columns=list(wanted)))
        for column, value in wanted.items():
            found = found[found[column] == value]
        return found.to_dict("records")

    simulated_here = settings["trials"] is None
    unused = {"planning", "model_recovery"} | (set() if simulated_here else {"simulation"})
    shown = {key: value for key, value in settings.items() if key not in unused}
    burn_in = settings["design"]["burn_in"]
    context: dict[str, Any] = dict(  # noqa: C408
        style=Style(settings["figures"], plan),
        labels=(labels := Labels(settings)),
        models=labels.models,
        tables=tables,
        frequent=directions(plan.frequent_directions),
        plan=plan,
        settings=settings,
        planted=settings["simulation"] if simulated_here else None,
        rows=rows,
        contents=Contents(figures, table_files or {}),
        images=figures,
        catalogue=catalogue,
        published=yaml.safe_load(published.read_bytes()) if plan.paper_design else None,
        parameters=_parameter_summary(tables["participants"]),
        contrasts=_converged_contrasts(tables["staircases"], burn_in)
        if "staircases" in tables
        else [],
        people=_second_looks(tables["exclusion"], tables["fits"]),
        settings_text=yaml.safe_dump(
            shown, sort_keys=False, allow_unicode=True, default_flow_style=None
        ),
        versions={
            "movingdots": __version__,
            "Python": platform.python_version(),
            "Snakemake": snakemake_version,
            **{name: fingerprint.version(name) for name in fingerprint.LIBRARIES},
        },
    )
    context["show"] = TEMPLATES.get_template("macros.html.j2").make_module(context)
    sections = []
    for key, heading in _SECTIONS.items():
        if html := TEMPLATES.get_template(f"section_{key}.html.j2").render(context).strip():
            sections.append(_Section(key, heading, Markup(html)))
    page = TEMPLATES.get_template("report.html.j2").render(context, sections=sections)
    return without_dead_links(page)
