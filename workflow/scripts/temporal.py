"""Runs the temporal analysis."""

from job import Job
from movingdots.analysis.temporal import temporal_tables

job = Job()
job.write(**temporal_tables(job.study, job.settings["measures"])._asdict())
