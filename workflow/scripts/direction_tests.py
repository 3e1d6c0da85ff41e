"""Tests the frequent directions against the others."""

from job import Job
from movingdots.analysis.directions import direction_tests_table

job = Job()
cells, measures = job.table("by_direction"), job.table("measures")
job.write(direction_tests=direction_tests_table(job.study.plan, cells, measures))
