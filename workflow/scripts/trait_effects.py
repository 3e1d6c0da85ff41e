"""Puts the hierarchical model's effects among the tables."""

from job import Job

job = Job()
job.write(trait_effects=job.table("trait_effects"))
