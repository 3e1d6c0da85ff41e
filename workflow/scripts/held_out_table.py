"""Gathers the held-out log-likelihoods."""

from job import Job

job = Job()
job.write(cross_validation=job.rows())
