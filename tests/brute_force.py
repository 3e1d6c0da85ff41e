"""The models again, by the plainest route, sharing no code with the library.

Angles are in degrees outside and radians inside.
"""

import numpy as np
from scipy import optimize, special


def bell(angle, sigma):
    kappa = np.radians(sigma) ** -2.0
    return np.exp(kappa * (np.cos(angle) - 1)) / (2 * np.pi * special.i0e(kappa))


def modes(p):
    if "pi" in p:
        return np.radians([p["theta_p"], p["theta_n"]]), np.array([1 - p["pi"], p["pi"]])
    return np.radians([p["theta_exp"], -p["theta_exp"]]), np.array([0.5, 0.5])


def sensory_noise(p, direction):
    if "sigma_sens_frequent" in p and abs(direction) == 32:
        return p["sigma_sens_frequent"]
    return p.get(f"sigma_sens_{abs(direction):g}") or p["sigma_sens"]


def posterior_mean_and_evidence(p, sigma_sens, x):
    """m(x) and log M(x), from SciPy's Bessel functions."""
    means, weights = modes(p)
    kappa_exp, kappa_sens = np.radians([p["sigma_exp"], sigma_sens]) ** -2.0
    z = kappa_exp * np.exp(1j * means)[:, None] + kappa_sens * np.exp(1j * x)
    r = np.abs(z)
    with np.errstate(divide="ignore"):
        log_mass = np.log(weights)[:, None] + r + np.log(special.i0e(r))
    pull = (
        special.softmax(log_mass, axis=0)
        * special.i1e(r)
        / special.i0e(r)
        * np.exp(1j * np.angle(z))
    )
    log_norm = sum(k + np.log(special.i0e(k)) for k in (kappa_exp, kappa_sens)) + np.log(2 * np.pi)
    return np.angle(pull.sum(axis=0)), special.logsumexp(log_mass, axis=0) - log_norm


def beliefs(p, log_evidence):
    """The log odds of a stimulus after a signal of 1, and of 0."""
    b, c, d = p["b"], p["c"], p["d"]
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.log([b * d, b * (1 - d)]) - np.log([(1 - b) * c, (1 - b) * (1 - c)])
    ratios = np.nan_to_num(ratios, nan=1e9 if b == 1 else -1e9)  # at 0/0, b decides
    return ratios[:, None] + log_evidence + np.log(2 * np.pi)


def says_dots(name, p, direction, log_evidence):
    if "b" not in p:
        return np.ones_like(log_evidence)
    signal = p["c"] if np.isnan(direction) else p["d"]
    log_odds = beliefs(p, log_evidence)
    yes = log_odds > 0 if name == "BAYES_full_max" else special.expit(log_odds)
    return signal * yes[0] + (1 - signal) * yes[1]


def gauss_panels(edges):
    nodes, weights = np.polynomial.legendre.leggauss(6)
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (1 + nodes)).ravel(), (half * weights).ravel()


def measurement_grid(name, p, sigma_sens):
    """Half-degree panels, halved wherever m(x) moves by more, and cut where q is ½."""
    edges = np.linspace(-np.pi, np.pi, 721)
    for _ in range(30):
        mean, _ = posterior_mean_and_evidence(p, sigma_sens, edges)
        fast = np.abs(np.diff(np.exp(1j * mean))) > np.radians(0.6)
        edges = np.union1d(edges, (edges[:-1] + edges[1:])[fast] / 2)
    for signal in (0, 1) if name == "BAYES_full_max" else ():

        def belief(x, signal=signal):
            return beliefs(p, posterior_mean_and_evidence(p, sigma_sens, np.atleast_1d(x))[1])[
                signal
            ]

        changes = np.flatnonzero(np.diff(belief(edges) > 0))
        roots = [optimize.brentq(lambda x: belief(x)[0], edges[i], edges[i + 1]) for i in changes]
        edges = np.union1d(edges, roots)
    return gauss_panels(edges)


def guess_weights(p, direction, theta):
    """Each half's weight in a guess, at the angles `theta`."""
    same = p.get(f"same_{abs(direction):g}", 0.5)
    return 2 * np.where(np.sign(theta) == np.sign(direction), same, 1 - same)


def log_likelihood(name, p, sigma_m, directions, estimates):
    theta, d_theta = gauss_panels(np.linspace(-np.pi, np.pi, 721))
    means, weights = modes(p)
    prior = weights @ bell(theta - means[:, None], p.get("sigma_exp", 1)) * d_theta
    total, grids = 0.0, {}
    for direction in np.unique(directions):
        own = estimates[np.isnan(directions) if np.isnan(direction) else directions == direction]
        reported = np.radians(own[~np.isnan(own)])[:, None]
        if np.isnan(direction) and "b" not in p:
            continue
        sigma_sens, motor = sensory_noise(p, direction), bell(reported - theta, sigma_m)
        if name.startswith("ADD"):
            guess = motor @ (prior * guess_weights(p, direction, theta))
            if name.endswith("_m"):
                guess = (
                    bell(reported - means, sigma_m)
                    @ guess_weights(p, direction, np.array([1, -1]))
                    / 2
                )
            measured = motor @ (bell(theta - np.radians(direction), sigma_sens) * d_theta)
            a = p[f"a_{abs(direction):g}"]
            attentive, p_seen = (1 - a) * measured + a * guess, 1
        else:
            if sigma_sens not in grids:
                x, dx = measurement_grid(name, p, sigma_sens)
                grids[sigma_sens] = x, dx, *posterior_mean_and_evidence(p, sigma_sens, x)
            x, dx, mean, log_evidence = grids[sigma_sens]
            p_x = (
                1 / (2 * np.pi)
                if np.isnan(direction)
                else bell(x - np.radians(direction), sigma_sens)
            )
            mass = p_x * dx * says_dots(name, p, direction, log_evidence)
            attentive, p_seen = bell(reported - mean, sigma_m) @ mass, mass.sum()
        lapse = p_seen * (motor @ prior) if name == "BAYES_P" or "b" in p else 1 / (2 * np.pi)
        total += np.log(np.maximum((1 - p["alpha"]) * attentive + p["alpha"] * lapse, 1e-10)).sum()
        if "b" in p:
            total += np.isnan(own).sum() * np.log(max(1 - p_seen, 1e-10))
    return total


def act_out(name, p, sigma_m, direction, count, rng):
    """Estimates made step by step, as the model's story tells; NaN where unseen."""

    def noise(sigma):
        return rng.vonmises(0, np.radians(sigma) ** -2.0, count)

    def from_prior():
        means, weights = modes(p)
        spread = noise(p["sigma_exp"]) if "sigma_exp" in p else 0
        return np.angle(np.exp(1j * (rng.choice(means, count, p=weights) + spread)))

    anywhere, sigma_sens = rng.uniform(-np.pi, np.pi, (2, count)), sensory_noise(p, direction)
    x = anywhere[0] if np.isnan(direction) else np.radians(direction) + noise(sigma_sens)
    if name.startswith("ADD"):
        same = rng.random(count) < p.get(f"same_{abs(direction):g}", 0.5)
        guess = np.abs(from_prior()) * np.where(same, 1, -1) * (np.sign(direction) or 1)
        percept, seen = np.where(rng.random(count) < p[f"a_{abs(direction):g}"], guess, x), True
    else:
        # The posterior by summing over directions, with no Bessel function.
        theta, knots = (
            np.linspace(-np.pi, np.pi, 360, endpoint=False),
            np.linspace(-np.pi, np.pi, 2001),
        )
        means, weights = modes(p)
        joint = bell(knots[:, None] - theta, sigma_sens) * (
            weights @ bell(theta - means[:, None], p["sigma_exp"])
        )
        nearest = np.round((np.angle(np.exp(1j * x)) + np.pi) / (2 * np.pi) * 2000).astype(int)
        percept = np.angle(joint @ np.exp(1j * theta))[nearest]
        log_evidence = np.log(joint.mean(axis=1) * 2 * np.pi)[nearest]
        seen = rng.random(count) < says_dots(name, p, direction, log_evidence)
    lapse = from_prior() if name == "BAYES_P" or "b" in p else anywhere[1]
    estimate = np.where(rng.random(count) < p["alpha"], lapse, percept) + noise(sigma_m)
    return np.where(seen, np.degrees(np.angle(np.exp(1j * estimate))), np.nan)
