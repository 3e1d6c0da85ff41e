"""Reads a cohort, and splits it into what each fit job sees."""

import pickle
import sys
from pathlib import Path

from job import Job
from movingdots.pipeline import results_folder
from movingdots.pipeline.study import load_study

job = Job()
study = load_study(job.settings | dict(job.input.items()))
folder = Path(job.output.exclusion).parents[1]
results_folder.claim(folder, job.settings["trials"], study.signatures())
results_folder.prune(folder, study.plan)

Path(job.output.responses).mkdir()
for participant in study.plan.included:
    study.responses(participant).save(Path(job.output.responses, f"{participant}.json"))
Path(job.output.study).write_bytes(pickle.dumps(study))
study.plan.save(Path(job.output.plan))
job.write(simulated=study.plan.simulated, exclusion=study.exclusion)
print(study.plan.describe(), file=sys.__stderr__)
