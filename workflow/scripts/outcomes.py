"""Joins what is known of each person."""

from job import Job
from model_job import ModelJob
from movingdots.analysis.people import descriptives_table, outcomes_table, participants_table

job = Job()
measures, model = job.table("measures"), ModelJob().model_named(job.study.plan.reference_model)
outcomes = outcomes_table(job.study, measures, job.fits, model)
job.write(
    outcomes=outcomes,
    descriptives=descriptives_table(job.study.plan, outcomes),
    participants=participants_table(job.study, measures, outcomes),
)
