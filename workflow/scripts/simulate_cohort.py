"""Simulates the default cohort."""

from job import Job
from movingdots.simulation.cohort import simulate_cohort

job = Job()
cohort = simulate_cohort(job.settings["simulation"], job.settings["seed"])
job.write(simulated=True, **cohort._asdict())
