"""Sets each model's score against its reference model's."""

from job import Job
from movingdots.analysis.model_comparison import differences_table

job = Job()
[name] = job.output
scores = job.table("scores")
plan = job.study.plan
job.write(plan.simulated, **{name: differences_table(scores, job.params.column, name, plan)})
