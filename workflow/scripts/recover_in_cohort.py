"""Recovers the parameters of some synthetic people, on the cohort's own trials."""

from movingdots.data.sitting import Sitting
from movingdots.simulation.cohort_recovery import recover_in_cohort
from pooling_job import PoolingJob, load

job = PoolingJob()
found = load(job.input.findings)
sittings = enumerate(map(Sitting.load, job.input.responses), int(job.wildcards.first))
job.write_rows(
    [
        row
        for person, sitting in sittings
        for row in recover_in_cohort(
            job.model, person, sitting, found.scale, found.spread, job.settings["seed"]
        )
    ]
)
