"""Tabulates the staircases."""

from job import Job
from movingdots.analysis.staircases import staircase_table

job = Job()
job.write(staircases=staircase_table(job.study))
