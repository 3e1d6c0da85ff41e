"""Takes the samples of some sittings' likelihoods through one round."""

from movingdots.pooling.pool import advanced
from pooling_job import PoolingJob, save

job = PoolingJob()
aim, seed = job.aim, job.settings["seed"]
samples = {
    key: advanced(job.samples.get(key), key, job.evidence_of, aim, seed) for key in job.plain
}
save(samples, job.output.samples)
