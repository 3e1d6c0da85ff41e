"""Gathers the models' predictive checks."""

import pandas as pd

from job import Job

job = Job()
shares = list(map(pd.read_pickle, job.input.tables))
tables = {name: pd.concat(share[name] for share in shares) for name in job.output}
job.write(job.study.plan.simulated, **tables)
