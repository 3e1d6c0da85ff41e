"""Sets the runs of the published studies beside the authors' values and the best fits known.

Run the configs in resources/ first; docs/studies.md has the commands. A study without results,
or without values to compare with, is skipped.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import common
from movingdots.analysis.model_comparison import total_and_error
from movingdots.pipeline.tables import read_table

OPTIONS = common.options(
    __doc__, results=Path("results"), values=common.ROOT.parent / "shared/data"
)


def table(cohort: str, name: str) -> pd.DataFrame:
    return read_table(OPTIONS.results / cohort / "tables" / f"{name}.csv")


def wide(long: pd.DataFrame, column: str) -> pd.DataFrame:
    """A row for each person, whose visits are summed."""
    return long.pivot_table(column, "participant", "model", "sum", sort=False)


def against_best_known(fits: pd.DataFrame, file: str, keys: list[str]) -> None:
    both = fits.merge(read_table(OPTIONS.values / "reference" / file), on=keys)
    gain = both["loglik_x"] - both["loglik_y"]
    print(
        f"{len(gain)} fits minus the best known: {gain.min():.3f} to {gain.max():.3f}; "
        f"{(gain < -0.05).sum()} short by over 0.05; {fits['converged'].mean():.0%} converged."
    )


def laquitaine_aics() -> None:
    fits = table("laquitaine2018_switching", "fits")
    against_best_known(fits, "laquitaine_family.csv", ["participant", "model"])
    # The authors' probabilities are per degree.
    ours = wide(fits.assign(aic=fits["aic"] + 2 * fits["n"] * np.log(180 / np.pi)), "aic")
    theirs = read_table(OPTIONS.values / "laquitaine2018/authors_aic.csv").set_index("participant")
    both = {"ours": ours, "theirs": theirs[ours.columns], "ours minus theirs": ours - theirs}
    print(pd.concat(both, axis=1).round().astype(int).to_string())
    for whose, aic in [("ours", ours), ("theirs", theirs)]:
        gain = aic["BAYES"] - aic["SWITCH"]
        print(
            f"{whose}: SWITCH beats BAYES for {(gain > 0).sum()}, by {gain.mean():.0f} on average;"
            f" best for {aic.idxmin(axis=1).value_counts().to_dict()}"
        )


def noel_omegas() -> None:
    fits, keys = table("noel2021", "fits").query("model == 'EFFICIENT'"), ["participant", "visit"]
    against_best_known(fits, "noel_efficient.csv", keys)
    theirs = read_table(OPTIONS.values / "noel2021/authors_fits.csv")
    both = fits.merge(theirs, on=keys, suffixes=("", "_theirs"))
    both = both.merge(read_table(OPTIONS.values / "noel2021/participants.csv"))
    for visit, own in both.groupby("visit"):
        omega = stats.spearmanr(own["omega"], own["omega_theirs"]).statistic
        noise = stats.spearmanr(own["sigma_sens"], own["capacity"]).statistic
        print(f"Visit {visit}: ρ of ω {omega:.2f}; of σ_sens with their capacity {noise:.2f}")
    shown = ["omega", "omega_theirs", "sigma_sens", "capacity"]
    print(both.groupby(["group", "visit"])[shown].median().round(2).to_string())
    print(f"σ_m is on a bound in {fits['on_bound'].str.contains('sigma_m').sum()} of {len(fits)}.")


def held_out(*cohorts: str) -> None:
    """Each model against each other, on the sittings that all these cohorts have."""
    long = pd.concat(table(each, "cross_validation") for each in cohorts)
    sitting = [key for key in ("participant", "visit") if key in long]
    complete = long.groupby(sitting)["model"].transform("size") == long["model"].nunique()
    scores = wide(long[complete], "heldout_loglik")
    for place, model in enumerate(scores.columns[1:], 1):
        gains = scores.iloc[:, :place].rsub(scores[model], axis=0)
        for rival, total, error in zip(gains, *total_and_error(gains), strict=True):
            ahead = list(gains.index[gains[rival] > 0])
            print(
                f"{model} − {rival}: {total:.0f} ± {error:.0f}; ahead for {len(ahead)}", ahead[:12]
            )
    print("Best for", scores.idxmax(axis=1).value_counts().to_dict(), "of", len(scores))


COMPARISONS = {
    "Laquitaine & Gardner: AIC": laquitaine_aics,
    "Laquitaine & Gardner: held out": lambda: held_out("laquitaine2018_switching"),
    "Laquitaine & Gardner: held out, with LEARN": lambda: held_out(
        "laquitaine2018_switching", "laquitaine2018_learning"
    ),
    "Noel et al.: parameters": noel_omegas,
    "Noel et al.: held out": lambda: held_out("noel2021"),
    "Noel et al.: held out, with LEARN": lambda: held_out("noel2021", "noel2021_learning"),
    "Pascucci et al.: held out": lambda: held_out("pascucci2019"),
}

if __name__ == "__main__":
    for title, compare in COMPARISONS.items():
        print(f"\n{title}")
        try:
            compare()
        except FileNotFoundError as error:
            print(f"Skipped: there is no {error.filename}.")
