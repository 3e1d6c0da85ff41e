"""Fits the hierarchical model."""

from job import Job
from movingdots.analysis.pooled import pooled_tables

job = Job()
pooled, trait_effects = pooled_tables(job.study, job.fits, job.settings)
job.write(pooled=pooled, trait_effects=trait_effects)
