"""Says where the population seems to lie, from the plain fits."""

from movingdots.data.sitting import Sitting
from movingdots.pooling.pool import first_aim
from pooling_job import PoolingJob, save

job = PoolingJob()
sittings = map(Sitting.load, job.input.responses)
save(first_aim(job.model, sittings, list(job.plain.values())), job.output.aim)
