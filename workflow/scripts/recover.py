"""Recovers the parameters of some synthetic people."""

from base_job import BaseJob
from movingdots.models import models_named
from movingdots.simulation.recovery import recover

job = BaseJob()
recovery = job.settings["recovery"]
[model] = models_named([job.wildcards.model], "recovery.models")
people = job.share_of(recovery["participants"])
job.write_rows([row for i in people for row in recover(model, i, recovery, job.settings["seed"])])
