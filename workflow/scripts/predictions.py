"""Predicts behaviour from the fits of each reference model."""

from job import Job
from model_job import ModelJob
from movingdots.analysis.predictions import predictions_table

job = Job()
models = map(ModelJob().model_named, job.study.plan.families)
job.write(predictions=predictions_table(job.study, job.fits, models, job.settings["measures"]))
