"""Correlates traits with measures and parameters."""

from job import Job
from movingdots.analysis.between_people import correlations_table

job = Job()
job.write(correlations=correlations_table(job.table("participants"), job.study.plan))
