"""Reads a cohort, and splits it into what each fit job sees."""

import pickle
from pathlib import Path

from base_job import BaseJob
from movingdots.pipeline import results_folder
from movingdots.pipeline.study import load_study

job = BaseJob()
source = job.settings["trials"]
study = load_study(job.settings if source else job.settings | job.input)
results_folder.claim(job.folder, source, study)

for key in study.plan.sittings:
    path = Path(job.output.responses, f"{'/'.join(key)}.json")
    path.parent.mkdir(parents=True, exist_ok=True)
    study.responses(*key).save(path)
Path(job.output.study).write_bytes(pickle.dumps(study))
study.plan.save(Path(job.output.plan))
job.say(study.plan.describe())
