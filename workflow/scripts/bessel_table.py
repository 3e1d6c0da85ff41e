"""Saves the table that fit jobs read in place of importing SciPy."""

from pathlib import Path

from job import Job
from movingdots.likelihood import bessel

bessel.save_table(Path(Job().output.table))
