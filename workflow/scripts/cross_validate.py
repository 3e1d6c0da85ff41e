"""Cross-validates one model on one sitting."""

from movingdots.fitting.cross_validation import cross_validate

from model_job import ModelJob
from movingdots.fitting.result import Fit

job = ModelJob()
folds, fit = job.settings["cross_validation"]["folds"], Fit.load(job.input.fit)
heldout_loglik = cross_validate(job.model, job.sitting, fit, folds)
job.write_rows(
    [job.sitting_labels | {"model": fit.model, "n": fit.n, "heldout_loglik": heldout_loglik}]
)
