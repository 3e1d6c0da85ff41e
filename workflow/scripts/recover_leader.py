"""Tries whether the design can pick out the leader of one family of models."""

from typing import Any

from job import Job
from model_job import ModelJob
from movingdots.analysis.leader_recovery import leader_recovery_table

job = Job()
reference, margins = job.wildcards.model, job.table("model_margins")
models = {name: ModelJob().model_named(name) for name in job.study.plan.families[reference]}
own = margins[margins["reference"] == reference]
recovery = leader_recovery_table(job.study, job.fits, models, own, job.settings["seed"])
rows: list[dict[Any, Any]] = recovery.to_dict("records")
job.write_rows(rows)
