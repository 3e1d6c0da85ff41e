"""Compares the models."""

from job import Job
from movingdots.analysis.model_comparison import delta_bic_table, model_comparison_table

job = Job()
delta_bic = delta_bic_table(job.table("fits"))
job.write(delta_bic=delta_bic, model_comparison=model_comparison_table(delta_bic))
