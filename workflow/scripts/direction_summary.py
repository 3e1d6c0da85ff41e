"""Averages behaviour by direction over people."""

from job import Job
from movingdots.analysis.directions import direction_summary_table

job = Job()
job.write(direction_summary=direction_summary_table(job.study, job.table("by_direction")))
