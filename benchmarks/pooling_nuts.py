"""Checks the pooled model against NumPyro's NUTS, on simulated cohorts.

NUTS gets the same priors and the true likelihood of BAYES, both written here anew from the
equations in docs/. It needs benchmarks/requirements.txt. Times are CPU seconds on one core.
"""

import os
import time
from argparse import Namespace
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
import pandas as pd
from jax.scipy.special import i0e, i1e, logsumexp

import common
from movingdots.circular import Array
from movingdots.data.sitting import Key, Sitting
from movingdots.models import free_parameters
from movingdots.pooling import gibbs
from movingdots.pooling.diagnostics import INTERVAL, chain_checks
from movingdots.pooling.evidence import LAPSES
from movingdots.pooling.pool import pooled
from movingdots.pooling.posterior import ENOUGH_DRAWS, Posterior
from movingdots.pooling.regression import Regression
from movingdots.pooling.scale import KNEE
from movingdots.seeding import stream
from movingdots.simulation.design import PAPER
from movingdots.simulation.recovery import draw_truth
from movingdots.simulation.truth import second_visit
from pooling_cohorts import BAYES, fitted, regression

SIZE = 5  # θ_exp, σ_exp, σ_sens, α and σ_m
MEASUREMENTS = (np.arange(96) + 0.5) * 2 * np.pi / 96


def values(latent: Any) -> Any:
    """In degrees, where they are angles."""
    u = KNEE * (jax.nn.softplus(latent / KNEE) - jax.nn.softplus((latent - 1) / KNEE))
    arc, widths = np.pi / 2 - 0.1, (1 + u * (np.sqrt(180) - 1)) ** 2
    rates = (0.5 + jnp.sin(arc * (2 * u - 1)) / (2 * np.sin(arc))).clip(1e-7)
    return jnp.where(np.arange(SIZE) == 0, 180 * u, jnp.where(np.arange(SIZE) == 3, rates, widths))


def von_mises(cosine: Any, kappa: Any) -> Any:
    return jnp.exp(jnp.maximum(kappa * (cosine - 1), -40)) / (2 * np.pi * i0e(kappa))


def log_likelihood(latent: Any, directions: Any, estimates: Any, errors: Any) -> Any:
    """Of one sitting. `directions` says which of the design's was shown on each trial."""
    theta, sigma_exp, sigma_sens, alpha, sigma_m = values(latent)
    prior, sens, motor = jnp.radians(jnp.array([sigma_exp, sigma_sens, sigma_m])) ** -2
    # The posterior is a mixture of two von Mises densities, with these resultants.
    x = sens * np.cos(MEASUREMENTS) + prior * jnp.cos(jnp.radians(theta))
    y = sens * np.sin(MEASUREMENTS) + prior * jnp.sin(jnp.radians(theta)) * np.array([[1], [-1]])
    length = jnp.hypot(x, y)
    weights = i1e(length) * jnp.exp(length - length.max(axis=0)) / length
    percept = jnp.stack([(weights * x).sum(axis=0), (weights * y).sum(axis=0)])
    percept /= jnp.linalg.norm(percept, axis=0)
    measured = von_mises(np.cos(MEASUREMENTS - np.radians(PAPER.directions)[:, None]), sens)
    measured = directions @ (measured / measured.sum(axis=1, keepdims=True))
    density = (measured * von_mises(estimates @ percept, motor)).sum(axis=1)
    high = (1 - LAPSES[:, None]) * von_mises(jnp.cos(errors), motor) + LAPSES[:, None] / (2 * np.pi)
    low = jnp.log((1 - alpha) * density + alpha / (2 * np.pi)).sum()
    return low + logsumexp(jnp.log(high).sum(axis=1))


def _arrays(sitting: Sitting) -> tuple[Array, Array, Array]:
    used = sitting.fitted()
    shown, estimate = (
        sitting.direction[used, None] == PAPER.directions,
        np.radians(sitting.estimate[used]),
    )
    points = np.column_stack([np.cos(estimate), np.sin(estimate)])
    return shown.astype(float), points, np.radians(sitting.high_contrast_errors)


def _offsets(name: str, count: int) -> Any:
    """Normal, with Huang and Wand's marginal prior on their covariance."""
    sd = numpyro.sample(name, dist.ImproperUniform(dist.constraints.positive, (), (SIZE,)))
    root = sd[:, None] * numpyro.sample(f"{name} correlation", dist.LKJCholesky(SIZE, 1))
    precisions = (jax.scipy.linalg.solve_triangular(root, jnp.eye(SIZE), lower=True) ** 2).sum(0)
    freedom = gibbs.SD_FREEDOM
    log_prior = -(freedom + 2 * SIZE) * jnp.log(root.diagonal())
    log_prior -= (freedom + SIZE) / 2 * jnp.log(freedom * precisions + gibbs.SD_SCALE**-2)
    numpyro.factor(f"{name} prior", (log_prior + SIZE * jnp.log(sd)).sum())  # with the Jacobian
    return numpyro.sample(f"{name} z", dist.Normal().expand((count, SIZE))) @ root.T


def hierarchy(design: Regression, data: list[Array]) -> None:
    predictors, person = design.predictors, pd.factorize(design.sittings["participant"])[0]
    intercept = np.arange(predictors.shape[1])[:, None] == np.zeros(SIZE)
    sds = np.where(intercept, gibbs.INTERCEPT_SD, gibbs.COEFFICIENT_SD)
    coefficients = numpyro.sample(
        "coefficients", dist.Normal(intercept * gibbs.INTERCEPT_MEAN, sds)
    )
    latent = predictors @ coefficients + _offsets("deviation", len(person))
    if design.repeated:
        latent += _offsets("stable", int(person.max()) + 1)[person]
    numpyro.deterministic("latent", latent)
    numpyro.factor("trials", jax.vmap(log_likelihood)(latent, *data).sum())


def nuts(design: Regression, data: list[Array], chosen: Namespace) -> tuple[dict, Array]:
    """One chain's draws, and the times of its warm-up and its sampling without compilation."""
    start = np.zeros((design.predictors.shape[1], SIZE))
    start[0] = 0.2
    sds = dict.fromkeys(["deviation", "stable"], np.full(SIZE, 0.02))
    begin = numpyro.infer.init_to_value(values={"coefficients": start, **sds})
    kernel = numpyro.infer.NUTS(lambda: hierarchy(design, data), init_strategy=begin)
    state = kernel.init(jax.random.PRNGKey(chosen.seed), chosen.warm_up, None, (), {})
    step = jax.jit(lambda now: kernel.sample(now, (), {})).lower(state).compile()
    states, times = [], [time.process_time()]
    for count in (chosen.warm_up, chosen.draws):
        states = [state := jax.block_until_ready(step(state)) for _ in range(count)]
        times.append(time.process_time())
    print(f"NUTS: {sum(bool(s.diverging) for s in states)} divergences", end=", ")
    print(
        f"{1000 * (times[2] - times[1]) / sum(int(s.num_steps) for s in states):.2f} ms a gradient"
    )
    unconstrained = {name: np.array([s.z[name] for s in states]) for name in state.z}
    draws = jax.vmap(kernel.postprocess_fn((), {}))(unconstrained)
    return {name: np.array(each, float) for name, each in draws.items()}, np.diff(times)


def _quantities(design: Regression, draws: dict[str, Array]) -> dict[str, Array]:
    """What we report, as (draw, quantity)."""
    variance = draws["deviation"] ** 2 + draws.get("stable", 0) ** 2
    nodes, weights = np.polynomial.hermite_e.hermegauss(15)

    def mean(row: Array) -> Array:
        latent = row @ draws["coefficients"] + nodes[:, None, None] * np.sqrt(variance)
        return np.tensordot(weights / weights.sum(), values(latent), 1)

    contrasts = [c.weights.items() for c in design.contrasts()]
    found = {
        "effects": np.hstack(
            [sum(w * mean(design.cells[c]) for c, w in each) for each in contrasts]
        )
    }
    if design.focus is None:
        found["ICC"] = draws["stable"] ** 2 / variance
        found["people"] = np.array(values(draws["latent"])).reshape(len(variance), -1)
    return found


def compare(
    case: str, truths: dict[Key, dict[str, float]], design_of: Callable, chosen: Namespace
) -> None:
    print(f"\n{case}")
    rng, started = stream(chosen.seed, "trials", case), time.process_time()
    cohort = fitted(truths, rng, chosen.trials)
    design = design_of(pool := pooled(BAYES, cohort, chosen.seed))
    found = Posterior(pool, design)
    ours = {"effects": pd.concat(found.effects())}
    if design.focus is None:
        ours |= {"ICC": found.reliability(), "people": found.individuals()}
    our_time = time.process_time() - started
    data = list(map(np.array, zip(*(_arrays(each) for each, _ in cohort.values()), strict=True)))
    draws, (warm_up, sampling) = nuts(design, data, chosen)
    rows = {}
    for name, theirs in _quantities(design, draws).items():
        table, (lower, upper) = ours[name], np.quantile(theirs, INTERVAL, axis=0)
        size = chain_checks(theirs.reshape(2, -1, theirs.shape[1]).swapaxes(0, 1))[0]
        gaps = np.abs(table["estimate"] - theirs.mean(axis=0)) / theirs.std(axis=0)
        widths = np.abs((table["upper"] - table["lower"]) / (upper - lower) - 1)
        rows[name] = {
            "count": len(table),
            "converged": table["converged"].mean(),
            "median gap/SD": gaps.median(),
            "largest gap/SD": gaps.max(),
            "gaps over 0.15": (gaps > 0.15).sum(),
            "NUTS's error/SD": np.median(size) ** -0.5,
            "median width gap": widths.median(),
            "largest width gap": widths.max(),
            "widths over 15%": (widths > 0.15).sum(),
            "least draws, ours": table["effective_draws"].min(),
            "least draws, NUTS": size.min(),
        }
    print((summary := pd.DataFrame(rows)).round(3).to_string())
    print(f"Ours took {our_time:.1f} s, with simulation and plain fits.")
    print(f"NUTS took {warm_up:.0f} s to warm up and {sampling:.0f} s to sample.")
    reached, theirs = summary["effects"][["least draws, ours", "least draws, NUTS"]]
    for count in (reached, ENOUGH_DRAWS):
        ratio = (warm_up + sampling * count / theirs) / our_time
        print(f"To {count:.0f} effective draws of each effect, NUTS takes {ratio:.0f} times that.")


if __name__ == "__main__":
    chosen = common.options(__doc__, people=18, trials=120, warm_up=250, draws=1500, seed=7003)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # or JAX's idle threads count as time
    rng, names = stream(chosen.seed, "NUTS"), list(map(str, range(chosen.people)))
    first: dict[Key, dict[str, float]] = {(name,): draw_truth(BAYES, rng) for name in names}
    columns = {"group": np.resize(["a", "b", "c"], len(names)), "age": rng.normal(size=len(names))}
    people = pd.DataFrame(columns, names)
    compare(
        "Three groups, adjusted for age",
        first,
        lambda pool: regression(pool, people, "group", ["age"]),
        chosen,
    )
    both: dict[Key, dict[str, float]] = {}
    for name in names[: len(names) // 2]:
        both[name, "1"] = first[name,]
        both[name, "2"] = second_visit(free_parameters(BAYES, PAPER), first[name,], 0.7, rng)
    compare(
        "Half of those people, at two visits", both, lambda pool: regression(pool, people), chosen
    )
