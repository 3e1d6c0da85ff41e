"""Recovers the parameters of some synthetic people."""

from model_job import ModelJob
from movingdots.simulation.recovery import recover

job = ModelJob()
recovery = job.settings["recovery"]
# The paper's design has none of the columns that `parameters` may name.
model = job.model_as_defined(job.wildcards.model, "recovery.models")
people = job.share_of(recovery["participants"])
job.write_rows([row for i in people for row in recover(model, i, recovery, job.settings["seed"])])
