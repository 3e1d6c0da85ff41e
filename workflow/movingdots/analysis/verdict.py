"""Which model leads, by how much and for how many people, and whether that makes it the winner."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from movingdots.analysis.model_comparison import by_person, total_and_error
from movingdots.pipeline.plan import Plan
from movingdots.statistics import SIGNIFICANCE
from movingdots.statistics.model_selection import TIE
from movingdots.statistics.ranks import signed_rank

HELD_OUT, BIC = "heldout", "bic"
_STANDARD_ERRORS, _MOST_DRAWN = 2, 4
_MARGINS = [
    "reference",
    "criterion",
    "leader",
    "rival",
    "n",
    "margin",
    "se",
    "ahead",
    "p",
    "clear",
]


def _margins(gains: pd.DataFrame, leader: str) -> pd.DataFrame:
    """The leader's advantage over each rival, from a score for each person and model."""
    lead = gains.drop(columns=leader).rsub(gains[leader], axis=0)
    margin, error = total_and_error(lead)
    tests = [signed_rank(own) for _, own in lead.items()]
    table = pd.DataFrame({"n": lead.count(), "margin": margin, "se": error})
    table["ahead"], table["p"] = (lead > TIE).sum(), [test.p for test in tests]
    table["clear"] = (table["p"] < SIGNIFICANCE) & (2 * table["ahead"] > table["n"])
    return table.assign(leader=leader).rename_axis("rival").reset_index()


def margins_table(
    comparison: pd.DataFrame, delta_bic: pd.DataFrame, delta_heldout: pd.DataFrame | None = None
) -> pd.DataFrame:
    """For each family, the criterion that decides comes first, and then the closest rival."""
    parts = []
    for reference, own in comparison.groupby("reference", sort=False):
        bic = by_person(delta_bic[delta_bic["reference"] == reference], "delta_bic", complete=True)
        if bic.shape[1] < 2 or bic.empty:
            continue
        found = {}
        if delta_heldout is not None:
            held_out = delta_heldout[delta_heldout["reference"] == reference]
            gains = by_person(held_out, "delta_heldout", complete=True)
            found[HELD_OUT] = table = _margins(gains, str(gains.sum().idxmax()))
            table["clear"] &= table["margin"] > _STANDARD_ERRORS * table["se"]
        top = own.sort_values("expected_share", ascending=False, kind="stable").iloc[0]
        found[BIC] = table = _margins(-bic, top["model"])
        if top["protected_exceedance"] < 1 - SIGNIFICANCE:
            table["clear"] = False
        parts += [
            table.sort_values(["clear", "margin"]).assign(reference=reference, criterion=criterion)
            for criterion, table in found.items()
        ]
    return pd.concat(parts or [pd.DataFrame(columns=_MARGINS)], ignore_index=True)[_MARGINS]


def deciding(margins: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Each family's margins by cross-validation where it ran, and otherwise by BIC."""
    return {
        str(reference): own[own["criterion"] == own["criterion"].iloc[0]]
        for reference, own in margins.groupby("reference", sort=False)
    }


def leading_models(plan: Plan, margins: pd.DataFrame | None) -> list[str]:
    """Those to draw: the reference model's rivals, or of many, the leader and the closest."""
    reference = plan.reference_model
    family = plan.families[reference]
    own = None if margins is None else deciding(margins).get(reference)
    if own is None or len(family) <= _MOST_DRAWN:
        return family[:_MOST_DRAWN]
    ranked = dict.fromkeys([reference, own["leader"].iloc[0], *own["rival"]])
    return list(ranked)[: _MOST_DRAWN - 1]


def verdict_table(
    margins: pd.DataFrame,
    comparison: pd.DataFrame,
    recovery: pd.DataFrame,
    doubtful_priors: Mapping[str, int],
) -> pd.DataFrame:
    """A row for each family: its leader against the closest rival, and the `outcome`.

    `doubtful_priors` counts each model's fits whose prior is flagged.
    """
    rows = []
    for reference, own in deciding(margins).items():
        failed = recovery[(recovery["reference"] == reference) & ~recovery["passed"].astype(bool)]
        outcome, closest = "winner" if own["clear"].all() else "too close", own.iloc[0]
        if len(failed):
            outcome = "not recovered"
            closest = own[own["rival"] == failed["rival"].iloc[0]].iloc[0]
        leader = closest["leader"]
        counted = "heldout_best_for" if closest["criterion"] == HELD_OUT else "best_for"
        rows.append(
            {
                **closest.drop("clear").to_dict(),
                "best_for": comparison.set_index("model")[counted].get(leader, np.nan),
                "flagged_priors": doubtful_priors[leader],
                "outcome": outcome,
            }
        )
    return pd.DataFrame(rows, columns=[*_MARGINS[:-1], "best_for", "flagged_priors", "outcome"])
