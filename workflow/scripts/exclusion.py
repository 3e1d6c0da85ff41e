"""Tabulates who is included, and why not."""

from job import Job

job = Job()
job.write(exclusion=job.study.exclusion, accounting=job.study.accounting)
