"""Samples the population's posterior, with one trait or grouping or with none."""

from job import Job
from movingdots.analysis.pooled import findings
from movingdots.pooling.pool import Pool
from pooling_job import PoolingJob, save

job, study = PoolingJob(), Job().study
pool = Pool(job.aim, job.samples, job.evidence_of, job.settings["seed"])
save(findings(pool, study.plan, study.participants, job.params.focus), job.output.findings)
