"""Joins what is known of each person."""

from job import Job
from movingdots.analysis.fits import participants_table

job = Job()
job.write(participants=participants_table(job.study.participants, job.table("measures"), job.fits))
