"""Summarises and tests behaviour by direction."""

from job import Job
from movingdots.analysis.directions import direction_summary_table, direction_tests_table

job = Job()
by_direction, measures = job.table("by_direction"), job.table("measures").set_index("participant")
job.write(
    direction_summary=direction_summary_table(job.study, by_direction),
    direction_tests=direction_tests_table(job.study, by_direction, measures),
)
