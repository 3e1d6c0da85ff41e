"""Measures each person's behaviour."""

from job import Job
from movingdots.analysis.measures import by_direction_table, measures_table

job = Job()
by_direction = by_direction_table(job.study, job.settings["measures"])
measures = measures_table(job.study, by_direction, job.settings["measures"])
job.write(by_direction=by_direction, measures=measures)
