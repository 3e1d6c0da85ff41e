"""Tabulates some learned priors, trial by trial."""

from job import Job
from model_job import ModelJob
from movingdots.analysis.priors import prior_over_time_table

job = Job()
model = ModelJob().model_named(job.study.plan.learning_models[0])
job.write(prior_over_time=prior_over_time_table(job.study, job.fits, model))
