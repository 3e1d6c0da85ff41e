"""The report, in which every number and verdict comes from this run's tables."""

import platform
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import yaml
from markupsafe import Markup

from movingdots import __version__
from movingdots.analysis.verdict import leading_models
from movingdots.config import Settings
from movingdots.pipeline import catalogue, fingerprint
from movingdots.pipeline.plan import Plan
from movingdots.pipeline.tables import rows_where
from movingdots.reporting import effects
from movingdots.reporting.contents import Contents
from movingdots.reporting.glossary import Glossary
from movingdots.reporting.markup import without_dead_links
from movingdots.reporting.people import everyone
from movingdots.reporting.references import cited_in, short_citation
from movingdots.reporting.templates import TEMPLATES, shared_context

# Each has a template, section_<key>.html.j2. One that comes out blank is dropped.
_SECTIONS = {
    "summary": "Summary",
    "task": "The study",
    "behaviour": "Behaviour",
    "learning": "When expectations emerge",
    "models": "Models",
    "pooling": "Pooled estimates and effects",
    "traits": "Traits",
    "groups": "Groups",
    "change": "Change between visits",
    "recovery": "Parameter recovery",
    "further": "Further figures",
    "published": "Beside the published study",
    "participants": "Each participant",
    "methods": "Methods",
    "files": "Figures and data",
    "settings": "Settings and versions",
    "left_out": "Left out",
}
_FIRST_IN_OTHER_DESIGNS = ("summary", "task", "models", "pooling", "groups", "change", "traits")
_WITHOUT_DEFINITIONS = ("methods", "files", "settings", "left_out")


class _Section(NamedTuple):
    key: str
    heading: str
    html: Markup


def _converged_contrasts(staircases: pd.DataFrame, burn_in: int) -> list[dict[Any, Any]]:
    after = staircases[staircases["trial"] > burn_in]
    means = after.groupby(["group", "staircase"], sort=False)[["mean", "sd"]].mean()
    return means.reset_index().to_dict("records")


def _sections(context: dict[str, Any]) -> list[_Section]:
    plan, sections = context["plan"], []
    glossary = Glossary(plan, context["labels"], context["style"])
    first = () if plan.paper_design else _FIRST_IN_OTHER_DESIGNS
    for key in dict.fromkeys([*first, *_SECTIONS]):
        if html := TEMPLATES.get_template(f"section_{key}.html.j2").render(context).strip():
            defined = Markup(html) if key in _WITHOUT_DEFINITIONS else glossary.define(html)
            sections.append(_Section(key, _SECTIONS[key], defined))
    return sections


def render_report(
    plan: Plan,
    tables: Mapping[str, pd.DataFrame],
    figures: Mapping[str, Path],
    published: Path,
    settings: Settings,
    snakemake_version: str,
    table_files: Mapping[str, Path] | None = None,
    pages: Path | None = None,
    participants: pd.DataFrame | None = None,
) -> str:
    def rows(table: str, **wanted: object) -> list[dict[Any, Any]]:
        """None if the table was left out."""
        found = tables.get(table, pd.DataFrame(columns=list(wanted)))
        return rows_where(found, **wanted).to_dict("records")

    simulated_here = settings["trials"] is None
    unused = {"planning", "model_recovery"} | (set() if simulated_here else {"simulation"})
    shown = {key: value for key, value in settings.items() if key not in unused}
    burn_in = settings["design"]["burn_in"]
    levels_of = {} if participants is None else participants[plan.groups].to_dict()
    people = everyone(plan, tables["exclusion"], tables.get("fit_quality"))
    context = shared_context(
        plan,
        settings,
        tables=tables,
        **effects.context(tables, plan),
        planted=settings["simulation"] if simulated_here else None,
        rows=rows,
        contents=Contents(figures, table_files or {}, people, pages),
        images=figures,
        catalogue=catalogue,
        cited_in=cited_in,
        short_citation=short_citation,
        published=yaml.safe_load(published.read_bytes()) if plan.paper_design else None,
        leading_models=leading_models(plan, tables.get("model_margins")),
        contrasts=_converged_contrasts(tables["staircases"], burn_in)
        if "staircases" in tables
        else [],
        people=people,
        levels_of=levels_of,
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
    page = TEMPLATES.get_template("report.html.j2").render(context, sections=_sections(context))
    return without_dead_links(page)
