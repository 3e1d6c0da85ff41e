"""Says where the population seems to lie, from the samples so far."""

from movingdots.pooling.pool import next_aim
from pooling_job import PoolingJob, save

job = PoolingJob()
save(next_aim(job.aim, list(job.samples.values()), job.settings["seed"]), job.output.aim)
