"""Sets one model's predictions beside the data."""

import pickle
from pathlib import Path

from job import Job
from model_job import ModelJob
from movingdots.analysis.distributions import distributions_table
from movingdots.analysis.predictive_checks import predictive_checks

job, model = Job(), ModelJob().model
tables = predictive_checks(
    job.study, job.fits, model, job.settings["measures"], job.settings["seed"]
)
tables["distributions"] = distributions_table(job.study, job.fits, model)
Path(job.output.tables).write_bytes(pickle.dumps(tables))
