"""Recovers the parameters of some synthetic people."""

from base_job import BaseJob
from movingdots.models import available_models, models_named
from movingdots.simulation.recovery import recover

job = BaseJob()
recovery = job.settings["recovery"]
# The paper's design has none of the columns that `parameters` may name.
models = available_models({"model_files": job.settings["model_files"]})
[model] = models_named([job.wildcards.model], "recovery.models", models)
people = job.share_of(recovery["participants"])
job.write_rows([row for i in people for row in recover(model, i, recovery, job.settings["seed"])])
