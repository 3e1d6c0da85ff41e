"""Tabulates power and estimation error."""

from job import Job
from movingdots.simulation.power import planning_tables

job = Job()
power, estimation_error = planning_tables(job.rows())
job.write(simulated=True, power=power, estimation_error=estimation_error)
