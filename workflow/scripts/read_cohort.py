"""Reads a cohort, and splits it into what each fit job sees."""

import pickle
from dataclasses import replace
from pathlib import Path

from base_job import BaseJob
from movingdots.pipeline import results_folder
from movingdots.pipeline.study import load_study
from movingdots.pipeline.views import save_views

job = BaseJob()
source = job.settings["trials"]
study = load_study(job.settings if source else job.settings | job.input)
results_folder.claim(job.folder, source, study)

views = save_views(study, Path(job.output.responses))
Path(job.output.study).write_bytes(pickle.dumps(study))
replace(study.plan, views=views).save(Path(job.output.plan))
job.say(study.plan.describe())
