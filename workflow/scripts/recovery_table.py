"""Summarises the recovery simulations."""

from job import Job
from movingdots.analysis.recovery import recovery_table

job = Job()
people = job.rows()
job.write(simulated=True, people=people, summary=recovery_table(people))
