"""Cross-validates one model on one sitting."""

from model_job import ModelJob
from movingdots.fitting.cross_validation import cross_validate
from movingdots.fitting.result import Fit

job = ModelJob()
folds, fit = job.settings["cross_validation"]["folds"], Fit.load(job.input.fit)
held_out = cross_validate(job.model, job.sitting, fit, folds, job.settings["fitting"]["effort"])
job.write_rows([{**job.sitting_labels, "model": fit.model, **held_out._asdict()}])
