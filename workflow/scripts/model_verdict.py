"""Gives the verdict on models."""

from job import Job
from model_job import ModelJob
from movingdots.analysis.leader_recovery import COLUMNS
from movingdots.analysis.priors import flagged_priors
from movingdots.analysis.verdict import verdict_table

job = Job()
study, margins = job.study, job.table("model_margins")
models = {name: ModelJob().model_named(name) for name in study.plan.models}
recovery = job.rows().reindex(columns=COLUMNS)
flagged = {name: flagged_priors(study, job.fits, model) for name, model in models.items()}
job.write(simulated=True, leader_recovery=recovery)
job.write(model_verdict=verdict_table(margins, job.table("model_comparison"), recovery, flagged))
