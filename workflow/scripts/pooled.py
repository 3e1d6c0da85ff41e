"""Writes those of the hierarchical model's tables that the rule asks for."""

from job import Job
from movingdots.analysis.pooled import pooled_tables
from pooling_job import PoolingJob, load

job = Job()
assert job.plan
tables = pooled_tables(job.plan, list(map(load, job.input.findings)), PoolingJob().plain)
job.write(job.plan.simulated, **{name: tables[name] for name in job.output})
