"""Simulates one batch for planning."""

from base_job import BaseJob
from movingdots.simulation.power import plan_batch

job = BaseJob()
trials, batch = int(job.wildcards.trials), int(job.wildcards.batch)
job.write_rows(plan_batch(trials, batch, job.settings["planning"], job.settings["seed"]))
