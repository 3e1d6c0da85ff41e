"""Fits one model to one sitting."""

from pathlib import Path

from model_job import ModelJob
from movingdots.fitting.fit import fit
from movingdots.fitting.result import Fit

job = ModelJob()
start = next(map(Fit.load, job.input.contained), None)
result = fit(job.model, job.sitting, start, effort=job.settings["fitting"]["effort"])
result.save(
    Path(job.output.fit),
    **job.sitting_labels,
    simulated=job.sitting.simulated,
    made_from=job.assignment.made_from["digest"],
)
