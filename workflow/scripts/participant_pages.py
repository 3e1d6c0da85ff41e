"""Writes a page for each participant."""

from pathlib import Path

from job import Job
from movingdots.reporting.participant_page import write_pages

job = Job()
write_pages(job.study, job.fits, job.settings, Path(job.output.pages))
