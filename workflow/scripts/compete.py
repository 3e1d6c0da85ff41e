"""Fits rival models to some simulated people."""

from base_job import BaseJob
from movingdots.models import MODELS, models_named
from movingdots.simulation.model_recovery import compete

job = BaseJob()
settings, source = job.settings, job.wildcards.model
rivals = models_named(settings["models"] or MODELS, "models")
people = job.share_of(settings["model_recovery"]["participants"])
job.write_rows(
    [
        row
        for i in people
        for row in compete(MODELS[source], rivals, i, settings["recovery"], settings["seed"])
    ]
)
