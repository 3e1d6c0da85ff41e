"""Writes the report."""

from pathlib import Path

from job import Job
from movingdots.reporting.report import render_report

job = Job()
page = render_report(
    job.study.plan,
    job.all_tables(),
    {path.stem: path for path in map(Path, job.input.figures) if path.suffix == ".webp"},
    Path(job.input.published),
    dict(job.settings),
    job.params.snakemake,
    {name: Path(job.input[name]) for name in job.study.plan.tables},
    Path(job.input.pages),
    job.study.participants,
)
Path(job.output.report).write_text(page, encoding="utf-8")
