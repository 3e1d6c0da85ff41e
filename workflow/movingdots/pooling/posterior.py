"""The answers of one regression, with the checks that say whether they hold."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from movingdots.circular import Array
from movingdots.pooling import verdicts
from movingdots.pooling.diagnostics import INTERVAL, chain_checks
from movingdots.pooling.gibbs import COEFFICIENT_SD, INTERCEPT_SD, Draws, Gibbs
from movingdots.pooling.individuals import individuals
from movingdots.pooling.pool import Pool
from movingdots.pooling.regression import FEWEST, Cell, Regression
from movingdots.pooling.surrogate import Normal
from movingdots.seeding import stream
from movingdots.statistics import MIN_PAIRS, SIGNIFICANCE

ENOUGH_DRAWS, MOST_RHAT = 400, 1.05
# A regression fails if more than this share of its sittings fail their own check.
MOST_FAILING = 0.05
# An interval wider than this share of a parameter's range is said to span its bounds.
SPANNING = 0.9
# A sitting's trials inform an estimate if they narrow or move it by this share of its variance.
_LEAST_LEARNED = 0.05
_WARM_UP, _PILOT, _SWEEPS, _MOST_RUNS, _MOST_REPAIRS = 50, 30, 200, 16, 3
# More chains than this many sittings' worth gain nothing from sharing NumPy's overhead.
_AT_ONCE = 1400
# The Monte Carlo error, in degrees, that is wanted of an interval's end, which is about 2.7 SDs
# over the root of the effective number of draws; and the draws that this alone may cost.
_END_ERROR, _DRAWS_FOR_ENDS = 0.1, 12000
# People's posteriors are averaged over so many draws of the population, and over fewer in a large
# cohort, whose population is well known.
_DRAWS_FOR_PEOPLE, _LARGE, _FEWEST_DRAWS = 1000, 60, 50
_SITTINGS_AT_ONCE = 12


class Posterior:
    """Samples until every number that it reports has enough draws, or until it gives up."""

    def __init__(self, pool: Pool, regression: Regression) -> None:
        self._pool, self._regression, self._scale = pool, regression, pool.scale
        self._contrasts = list(regression.contrasts())
        self._cell_means: dict[Cell, Array] = {}
        self._effects: list[pd.DataFrame] = []
        if not regression.can_run:
            return
        self._rng = stream(pool.seed, "effects", regression.focus or "")
        self._chains = int(np.clip(_AT_ONCE // len(regression.used), 4, 24))
        gibbs = self._warmed_up()
        for _ in range(_MOST_REPAIRS):
            # The samples were aimed at the whole cohort, which a group can lie far from.
            priors = gibbs.run(_PILOT).typical(regression.predictors)
            doubtful = {
                int(i): prior
                for i, prior in zip(regression.used, priors, strict=True)
                if not (self._pool.samples[i].spent or self._pool.samples[i].check(prior).safe)
            }
            if not doubtful:
                break
            self._pool = self._pool.improved(doubtful)
            gibbs = self._warmed_up()
            if len(doubtful) <= MOST_FAILING * len(priors):
                break
        self._sample(gibbs)
        priors = self.draws.typical(regression.predictors)
        samples = (self._pool.samples[i] for i in regression.used)
        self._checks = [sample.check(prior) for sample, prior in zip(samples, priors, strict=True)]
        failing = sum(not check.passed for check in self._checks)
        self._sittings_pass = failing <= MOST_FAILING * len(self._checks)

    def _warmed_up(self) -> Gibbs:
        pool, regression = self._pool, self._regression
        sites = pool.sites(regression.used)
        gibbs = Gibbs(sites, regression.predictors, pool.population, self._chains, self._rng)
        gibbs.run(_WARM_UP)
        return gibbs

    def _sample(self, gibbs: Gibbs) -> None:
        runs: list[Draws] = []
        while len(runs) < _MOST_RUNS:
            runs += [gibbs.run(_SWEEPS) for _ in range(1 + len(runs) // 3)]
            self.draws = Draws(*map(np.concatenate, zip(*runs, strict=True)))
            self._summarise()
            if self._settled(len(runs) * _SWEEPS * self._chains):
                break

    def _summarise(self) -> None:
        draws = self.draws
        stable, deviation = (each.diagonal(0, 2, 3) for each in (draws.stable, draws.deviation))
        self._cell_means = {
            cell: self._scale.mean(row @ draws.coefficients, stable + deviation)
            for cell, row in self._regression.cells.items()
        }
        self._effects = [
            self._summary(np.sum([w * self._cell_means[cell] for cell, w in c.weights.items()], 0))
            for c in self._contrasts
            if not c.problem
        ]
        self._population: dict[str, pd.DataFrame] = {}
        if self._regression.focus is None:
            self._population["mean"] = self._summary(draws.coefficients[:, :, 0])
            self._population["variance"] = self._summary(stable + deviation)
            if self._regression.repeated >= MIN_PAIRS:
                self._population["icc"] = self._summary(stable / (stable + deviation))

    def _summary(self, draws: Array) -> pd.DataFrame:
        lower, upper = np.quantile(draws, INTERVAL, axis=(0, 1))
        (size, rhat), above = chain_checks(draws), (draws > 0).mean(axis=(0, 1))
        return pd.DataFrame(
            {
                "parameter": self._scale.names,
                "estimate": draws.mean(axis=(0, 1)),
                "lower": lower,
                "upper": upper,
                "sd": draws.std(axis=(0, 1)),
                "p_other_sign": np.minimum(above, 1 - above),
                "effective_draws": size.round(),
                "rhat": rhat,
                "mixed": (size >= ENOUGH_DRAWS) & (rhat <= MOST_RHAT),
            }
        )

    @property
    def _people_draws(self) -> int:
        # With visits, the draws also average over which bells a person's other sittings take.
        fewest = _FEWEST_DRAWS * (4 if self._regression.repeated else 1)
        return max(int(_DRAWS_FOR_PEOPLE * min(_LARGE / len(self._pool.keys), 1)), fewest)

    def _settled(self, draws: int) -> bool:
        steady = all(
            (2.7 * t["sd"] / t["effective_draws"] ** 0.5 <= _END_ERROR)[
                self._scale.in_degrees
            ].all()
            for t in self._effects
        )
        if "variance" in self._population:
            steady &= self._population["variance"]["effective_draws"].min() >= self._people_draws
        mixed = all(table["mixed"].all() for table in [*self._effects, *self._population.values()])
        return mixed and (steady or draws >= _DRAWS_FOR_ENDS)

    def _informed(self, weights: Mapping[Cell, float]) -> Array:
        """Whether the data at least halve the prior's variance of this contrast."""
        row = self._regression.row(weights)
        prior = (row[0] * INTERCEPT_SD) ** 2 + row[1:] @ row[1:] * COEFFICIENT_SD**2
        measured = np.any([self._pool.samples[i].informed for i in self._regression.used], axis=0)
        return measured & ((row @ self.draws.coefficients).var(axis=(0, 1)) < prior / 2)

    def _judged(
        self, table: pd.DataFrame, ranges: Array | float, informed: Array | bool = True
    ) -> pd.DataFrame:
        narrow = table["upper"] - table["lower"] < SPANNING * ranges
        converged = table["mixed"] & narrow & self._sittings_pass
        return table.assign(informed=narrow & informed, converged=converged).drop(columns="mixed")

    def _blank(self) -> pd.DataFrame:
        return pd.DataFrame({"parameter": self._scale.names, "informed": False, "converged": False})

    def _verdicts(self, table: pd.DataFrame) -> Array:
        cases = {
            verdicts.UNINFORMED: ~table["informed"],
            verdicts.FAILED: ~table["converged"],
            verdicts.UNCLEAR: table["lower"] * table["upper"] <= 0,
            verdicts.CLEAR: 2 * table["p_other_sign"] * len(table) < SIGNIFICANCE,
        }
        return np.select(list(cases.values()), list(cases), verdicts.TENTATIVE)

    def effects(self) -> list[pd.DataFrame]:
        """A table for each contrast, with no numbers and a note if it cannot be estimated."""
        regression, summaries, tables = self._regression, iter(self._effects), []
        for c in self._contrasts:
            if c.problem:
                table = self._blank().assign(verdict=verdicts.NOT_ESTIMATED, note=c.problem)
            else:
                table = self._judged(next(summaries), self._scale.ranges, self._informed(c.weights))
                table["verdict"] = self._verdicts(table)
            tables.append(
                table.assign(
                    trait=":".join(filter(None, [regression.focus, c.visit and "visit"])),
                    level=":".join(filter(None, [c.group, c.visit])),
                    focus=regression.focus or "",
                    group=c.group,
                    visit=c.visit,
                    per=c.per,
                    n=c.n,
                    left_out=regression.left_out,
                    adjusted_for=", ".join(map(str, regression.adjusted_for)),
                )
            )
        return tables

    def means(self) -> list[pd.DataFrame]:
        """The population's mean in each cell that has enough people."""
        regression, tables = self._regression, []
        for cell, draws in self._cell_means.items():
            if (count := regression.count(*cell)) >= FEWEST and regression.estimable({cell: 1}):
                table = self._summary(draws)
                table = self._judged(table, self._scale.ranges, self._informed({cell: 1}))
                names = {"grouping": regression.focus or "", "level": cell[0], "visit": cell[1]}
                tables.append(table.assign(**names, n=count))
        return tables

    def reliability(self) -> pd.DataFrame:
        """The stable share of each parameter's latent variance."""
        icc = self._population.get("icc")
        table = self._blank() if icc is None else self._judged(icc, 1)
        return table.assign(n=self._regression.repeated)

    def spread(self) -> Normal:
        """How the sittings of an average visit are distributed."""
        covariance = (self.draws.stable + self.draws.deviation).mean(axis=(0, 1))
        row = self._regression.predictors.mean(axis=0)
        return Normal(row @ self.draws.coefficients.mean(axis=(0, 1)), covariance)

    def individuals(self) -> pd.DataFrame:
        """Each sitting's posterior means and intervals, from the regression with no focus."""
        pool, (draws, chains) = self._pool, self.draws.bells.shape[:2]
        # Evenly through the run, and through the chains in turn.
        order = np.arange(self._people_draws)
        kept = order * draws // len(order), order % chains
        some = Draws(*(each[kept] for each in self.draws))
        parts = [
            individuals(
                pool.sites(batch),
                self._regression.predictors[batch],
                some._replace(bells=some.bells[:, batch]),
                self._scale,
            )
            for batch in pool.batches(-(-_SITTINGS_AT_ONCE // len(self._regression.visits)))
        ]
        estimate, lower, upper, learned = map(np.vstack, zip(*parts, strict=True))
        size, pareto_k, error = np.array(self._checks).T[..., None]
        passed = np.array([check.passed for check in self._checks])[:, None] & self._sittings_pass
        mean, variance = self._population["mean"], self._population["variance"]
        narrow = upper - lower < SPANNING * self._scale.ranges
        informed = np.array([sample.informed for sample in pool.samples])
        participant, visit = self._regression.sittings.to_numpy(object).T[..., None]
        columns = {
            "participant": participant,
            "visit": visit,
            "parameter": np.array(self._scale.names, object),
            "estimate": estimate,
            "lower": lower,
            "upper": upper,
            "effective_draws": np.minimum(size, variance["effective_draws"].to_numpy()).round(),
            "converged": passed & narrow & (mean["mixed"] & variance["mixed"]).to_numpy(),
            "informed": informed & narrow & (learned > _LEAST_LEARNED),
            "pareto_k": pareto_k,
            "approximation_error": error,
        }
        return pd.DataFrame(
            {name: np.broadcast_to(each, estimate.shape).ravel() for name, each in columns.items()}
        )
