"""Gathers the fits."""

from job import Job
from movingdots.analysis.fits import fits_table, parameter_summary_table

job = Job()
keys = job.study.plan.keys
job.write(
    fits=fits_table(job.fits, keys), parameter_summary=parameter_summary_table(job.fits, keys)
)
