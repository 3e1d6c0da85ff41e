"""Tabulates model recovery."""

from job import Job
from movingdots.simulation.model_recovery import confusion_table

job = Job()
job.write(simulated=True, model_recovery=confusion_table(job.rows()))
