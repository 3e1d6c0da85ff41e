"""Correlates traits with measures and parameters."""

from job import Job
from movingdots.analysis.between_people import correlations_table
from movingdots.analysis.people import trait_scores_table

job = Job()
job.write(
    correlations=correlations_table(job.study, job.table("outcomes")),
    trait_scores=trait_scores_table(job.study),
)
