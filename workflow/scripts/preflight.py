"""Refuses, before any job has started, what would otherwise cost results or time."""

from base_job import BaseJob
from movingdots.figures.style import Style
from movingdots.pipeline import results_folder

job = BaseJob()
Style(job.settings["figures"]).check()
source = job.settings["trials"]
if not results_folder.is_known_owner(job.folder, source):
    from movingdots.pipeline.study import load_study

    results_folder.check_owner(job.folder, source, load_study(job.settings) if source else None)
