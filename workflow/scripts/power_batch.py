"""Simulates one batch for planning."""

from job import Job
from movingdots.simulation.power import plan_batch

job = Job()
trials, batch = int(job.wildcards.trials), int(job.wildcards.batch)
job.write_rows(plan_batch(trials, batch, job.settings["planning"], job.settings["seed"]))
