"""Recovery with a cohort's own trials, and the spread of parameters that pooling found in it."""

from movingdots.data.sitting import Sitting
from movingdots.fitting.fit import fit
from movingdots.models.definition import Model
from movingdots.pooling.evidence import plain_values
from movingdots.pooling.scale import LatentScale
from movingdots.pooling.surrogate import Normal
from movingdots.seeding import stream
from movingdots.simulation.recovery import recovery_rows
from movingdots.simulation.sittings import simulate


def recover_in_cohort(
    model: Model, person: int, sitting: Sitting, scale: LatentScale, spread: Normal, seed: int
) -> list[dict[str, object]]:
    """A row for each parameter of one synthetic person, who answers a real sitting's trials."""
    rng = stream(seed, "cohort recovery", person)
    setting = scale.settings(rng.multivariate_normal(*spread, method="cholesky"))
    truth = model.canonical(dict(zip(scale.names, setting.tolist(), strict=True)))
    found = fit(model, simulate(model, truth, sitting, rng))
    recovered = {} if found.skipped else plain_values(found)
    actual, recovered = (
        dict(zip(scale.names, scale.vector(each).tolist(), strict=True))
        for each in (truth, recovered)
    )
    return recovery_rows(model, person, actual, recovered)
