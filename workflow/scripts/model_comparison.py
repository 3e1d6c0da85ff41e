"""Compares the models."""

from job import Job
from movingdots.analysis.model_comparison import model_comparison_table
from movingdots.analysis.verdict import margins_table

job = Job()
differences = job.all_tables()
comparison = model_comparison_table(**differences)
job.write(model_comparison=comparison, model_margins=margins_table(comparison, **differences))
