"""Summarises the recovery simulations."""

from job import Job
from movingdots.analysis.recovery import recovery_table

job = Job()
recovery_fits = job.rows()
job.write(simulated=True, recovery_fits=recovery_fits, recovery=recovery_table(recovery_fits))
