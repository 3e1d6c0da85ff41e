"""Sets each sitting's responses against its fits."""

import pickle
from pathlib import Path

import pandas as pd

from job import Job
from movingdots.analysis.fit_quality import assess
from movingdots.models import available_models

job = Job()
plan, models = job.study.plan, available_models(job.settings)
rows, curves = [], {}
for key, sitting in job.study.sittings.items():
    fits = {model: job.fits[*key, model] for model in plan.models}
    row, curves[key] = assess(sitting, fits, models, plan.reference_model)
    rows.append(dict(zip(plan.keys, key, strict=True)) | row)
job.write(fit_quality=pd.DataFrame(rows))
Path(job.output.curves).write_bytes(pickle.dumps(curves))
