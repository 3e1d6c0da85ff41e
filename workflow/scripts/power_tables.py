"""Tabulates power and estimation error."""

from job import Job
from movingdots.simulation.power import planning_tables

job = Job()
job.write(simulated=True, **planning_tables(job.rows()))
