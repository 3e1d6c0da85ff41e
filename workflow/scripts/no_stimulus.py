"""Tabulates estimates on trials with no stimulus."""

from job import Job
from movingdots.analysis.directions import no_stimulus_table

job = Job()
job.write(no_stimulus=no_stimulus_table(job.study))
