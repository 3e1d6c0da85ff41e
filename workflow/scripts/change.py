"""Tests for change between visits."""

from job import Job
from movingdots.analysis.between_people import change_table

job = Job()
job.write(change=change_table(job.study.plan, job.table("outcomes")))
