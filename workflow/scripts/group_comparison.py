"""Compares groups."""

from job import Job
from movingdots.analysis.between_people import group_comparison_table

job = Job()
job.write(group_comparison=group_comparison_table(job.study, job.table("outcomes")))
