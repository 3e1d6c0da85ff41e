"""Simulates one batch for planning."""

from model_job import ModelJob
from movingdots.simulation.power import plan_batch

job = ModelJob()
planning = job.settings["planning"]
model = job.model_as_defined(planning["model"], "planning.model")
trials, batch = int(job.wildcards.trials), int(job.wildcards.batch)
job.write_rows(plan_batch(model, trials, batch, planning, job.settings["seed"]))
