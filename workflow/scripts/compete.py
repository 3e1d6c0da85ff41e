"""Fits rival models to some simulated people."""

from base_job import BaseJob
from movingdots.simulation.model_recovery import compete, competitors

job = BaseJob()
settings, source = job.settings, job.wildcards.model
rivals = competitors(settings)
people = job.share_of(settings["model_recovery"]["participants"])
job.write_rows(
    [
        row
        for i in people
        for row in compete(
            rivals[source], list(rivals.values()), i, settings["recovery"], settings["seed"]
        )
    ]
)
