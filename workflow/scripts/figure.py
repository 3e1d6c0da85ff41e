"""Draws one figure of the catalogue."""

from job import Job
from movingdots.figures.canvas import Sources, draw, save

job = Job()
figure = draw(job.params.drawing, Sources(job.all_tables(), job.settings, job.plan))
save(figure, *job.output.values())
