"""Predicts behaviour from the fits."""

from job import Job
from movingdots.analysis.predictions import prediction_summary_table, predictions_table

job = Job()
predictions = predictions_table(job.fits, job.study.design, job.settings["measures"])
summary = prediction_summary_table(predictions, job.table("by_direction"))
job.write(predictions=predictions, prediction_summary=summary)
