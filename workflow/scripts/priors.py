"""Tabulates the fitted priors."""

from job import Job
from model_job import ModelJob
from movingdots.analysis.priors import priors_table

job = Job()
model = ModelJob().model_named(job.study.plan.prior_models[0])
job.write(priors=priors_table(job.study, job.fits, model))
