"""Sets each model's score against its reference model's."""

from job import Job
from movingdots.analysis.model_comparison import differences_table

job = Job()
[name] = job.output
scores = job.table("scores")
job.write(**{name: differences_table(scores, job.params.column, name, job.study.plan)})
