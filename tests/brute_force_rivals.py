"""The rival observers by plain sums on grids, sharing no code with the library.

Everything is on the circle of radians onto which the period maps.
"""

import numpy as np
from scipy import special

POINTS = 1440
GRID = (np.arange(POINTS) + 0.5) * 2 * np.pi / POINTS - np.pi
STEP = 2 * np.pi / POINTS
LOSS = (1 - np.cos(GRID[:, None] - GRID)) ** 4


def log_bell(angle, sigma):
    return (np.cos(angle) - 1) / sigma**2 - np.log(2 * np.pi * special.i0e(sigma**-2.0))


def bell(angle, sigma):
    return np.exp(log_bell(angle, sigma))


def normalised(logs):
    """The floor spares the processor its slow path for underflow."""
    return special.softmax(np.maximum(logs - logs.max(axis=1, keepdims=True), -100), axis=1)


def sampled(p, shown):
    modes = [log_bell(GRID - mode, p["sigma_exp"]) for mode in (p["theta_exp"], -p["theta_exp"])]
    log_joint = np.logaddexp(*modes) + log_bell(GRID[:, None] - GRID, p["sigma_sens"])
    return GRID, measured(p, shown) @ normalised(log_joint)


def measured(p, shown):
    return bell(GRID - shown[:, None], p["sigma_sens"]) * STEP


def switched(p, shown):
    modes, noise = np.array([p["theta_exp"], -p["theta_exp"]]), GRID[:, None] - GRID
    log_evidence = [
        special.logsumexp(
            log_bell(GRID - mode, p["sigma_exp"]) + log_bell(noise, p["sigma_sens"]), 1
        )
        for mode in modes
    ]
    w = p["sigma_exp"] ** -2 / (p["sigma_exp"] ** -2 + p["sigma_sens"] ** -2)
    to_modes = measured(p, shown) @ special.softmax(log_evidence, axis=0).T
    return np.append(modes, GRID), np.hstack([w * to_modes, (1 - w) * measured(p, shown)])


def efficient(p, shown, period):
    fine = np.linspace(-np.pi, np.pi, 200 * POINTS + 1)
    prior = (
        1 - p["omega"] + p["omega"] * (1 - np.abs(np.sin(fine * period / 180))) / (1 - 2 / np.pi)
    )
    cumulative = np.append(0, np.cumsum(prior[1:] + prior[:-1]))
    code = 2 * np.pi * cumulative / cumulative[-1] - np.pi
    # Where the prior is 0 a small step of the code is a large one of the percept.
    x = (np.arange(2 * POINTS) + 0.5) * STEP / 2 - np.pi
    log_joint = np.log(np.interp(GRID, fine, prior)) + log_bell(
        x[:, None] - np.interp(GRID, fine, code), p["sigma_sens"]
    )
    posterior = normalised(log_joint)
    best = GRID[(posterior @ LOSS).argmin(axis=1)]
    low, high = best - STEP, best + STEP
    for _ in range(7):  # bisects on the slope of the expected loss
        best = (low + high) / 2
        gap = np.exp(1j * best)[:, None] * np.exp(-1j * GRID)
        rise = 1 - gap.real
        rising = np.einsum("xt,xt->x", posterior * gap.imag, rise * rise * rise) > 0
        low, high = np.where(rising, low, best), np.where(rising, best, high)
    mass = bell(x - np.interp(shown, fine, code)[:, None], p["sigma_sens"]) * STEP / 2
    return (low + high) / 2, mass


def learned(p, directions, rows):
    likelihood, percepts = bell(GRID[:, None] - GRID, p["sigma_sens"]), []
    for t in rows:
        earlier = np.flatnonzero(~np.isnan(directions[:t]))
        weights = np.exp(-(t - 1 - earlier) / p["memory"])
        modes = bell(GRID - directions[earlier, None], p["sigma_exp"])
        prior = p["flat_weight"] / (2 * np.pi) + weights @ modes
        percepts.append(np.arctan2(*(prior * [np.sin(GRID), np.cos(GRID)]) @ likelihood))
    return np.array(percepts), measured(p, directions[rows])


def log_likelihood(name, parameters, sigma_m, directions, estimates, period):
    scale = 2 * np.pi / period
    p = {key: v * scale if key[:5] in ("sigma", "theta") else v for key, v in parameters.items()}
    rows = np.flatnonzero(~np.isnan(directions + estimates))
    shown = directions[rows] * scale
    percepts, mass = {
        "NO_PRIOR": lambda: (GRID, measured(p, shown)),
        "SAMPLE": lambda: sampled(p, shown),
        "SWITCH": lambda: switched(p, shown),
        "EFFICIENT": lambda: efficient(p, shown, period),
        "LEARN": lambda: learned(p, directions * scale, rows),
    }[name]()
    attentive = (mass * bell(estimates[rows, None] * scale - percepts, sigma_m * scale)).sum(axis=1)
    density = ((1 - p["alpha"]) * attentive + p["alpha"] / (2 * np.pi)) * 360 / period
    return np.log(np.maximum(density, 1e-10)).sum()
