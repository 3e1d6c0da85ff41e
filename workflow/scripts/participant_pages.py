"""Writes a page for each participant."""

import pickle
from pathlib import Path

from job import Job
from movingdots.reporting.participant_page import Pages

job = Job()
curves = pickle.loads(Path(job.input.curves).read_bytes())
pages = Pages(job.study, job.fits, job.table("fit_quality"), curves, job.settings)
pages.write(Path(job.output.pages))
