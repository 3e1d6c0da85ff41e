"""Traits and groups against each person's measures and BAYES parameters."""

import pandas as pd

from movingdots.analysis.outcomes import BAYES_PARAMETERS
from movingdots.pipeline.plan import Plan
from movingdots.statistics.association import associate
from movingdots.statistics.ranks import rank_sum
from movingdots.statistics.samples import median


def _families(plan: Plan) -> list[list[str]]:
    """Outcomes that are corrected together: the four parameters, as in the article."""
    if "BAYES" not in plan.models:
        return [plan.measures]
    return [[*plan.measures, "sigma_m"], list(BAYES_PARAMETERS)]


def correlations_table(people: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    rows = []
    for trait in plan.traits:
        for family in _families(plan):
            for measure in family:
                found = associate(people[trait], people[measure])._asdict()
                rows.append({"trait": trait, "measure": measure, **found, "tests": len(family)})
    table = pd.DataFrame(rows)
    for test in ("spearman_p", "robust_p"):
        table[f"{test}_bonferroni"] = (table[test] * table["tests"]).clip(upper=1)
    return table


def ordered_levels(column: pd.Series) -> list[str]:
    """A grouping's labels, by value if they are numbers and else alphabetically."""
    labels = column.dropna().drop_duplicates()
    numbers = pd.to_numeric(labels, errors="coerce")
    return list(
        labels[(numbers if numbers.notna().all() else labels.str.casefold()).sort_values().index]
    )


def group_comparison_table(people: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    rows = []
    for grouping in plan.groups:
        group_1, group_2 = ordered_levels(people[grouping])
        for family in _families(plan):
            for measure in family:
                first, second = (
                    people.loc[people[grouping] == g, measure] for g in (group_1, group_2)
                )
                test = rank_sum(first, second)._asdict()
                described = {
                    "group_1": group_1,
                    "group_2": group_2,
                    "median_1": median(first),
                    "median_2": median(second),
                }
                rows.append(
                    {
                        "grouping": grouping,
                        "measure": measure,
                        **test,
                        **described,
                        "tests": len(family),
                    }
                )
    table = pd.DataFrame(rows)
    return table.assign(p_bonferroni=(table["p"] * table["tests"]).clip(upper=1))
