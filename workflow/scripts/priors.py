"""Tabulates the fitted priors."""

from job import Job
from movingdots.analysis.priors import priors_table

job = Job()
job.write(priors=priors_table(job.fits))
