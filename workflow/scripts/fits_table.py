"""Gathers the fits."""

from job import Job
from movingdots.analysis.fits import fits_table

job = Job()
job.write(fits=fits_table(job.fits))
