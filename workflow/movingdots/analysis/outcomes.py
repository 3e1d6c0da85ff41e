"""The quantities that tables, figures and pages share, with their names for readers."""

from collections.abc import Iterable
from typing import NamedTuple

from movingdots.pipeline.plan import Plan


class Measure(NamedTuple):
    label: str
    meaning: str
    """One clause, which the report prints where the measure first appears."""
    needs: tuple[str, ...] = ()


MEASURES = {
    "mean_abs_bias": Measure(
        "Mean absolute bias (°)",
        "how far a person's estimates are centred from the angle shown, either way, "
        "averaged over the angles",
    ),
    "mean_sd": Measure(
        "Mean variability (°)",
        "the SD of a person's errors at one angle, without lapses, averaged over the angles",
    ),
    "hallucinations": Measure(
        "Hallucinations",
        "how often a person gave an estimate and reported a stimulus when there was none",
        ("hallucinations",),
    ),
    "hallucinations_frequent": Measure(
        "Hallucinations near a frequent direction",
        "those whose estimate lay within the window around a frequent direction",
        ("hallucinations", "frequent"),
    ),
    "p_rel": Measure(
        "Hallucination ratio",
        "the share of hallucinations near a frequent direction, over the share expected by "
        "chance, so that 1 is no preference",
        ("hallucinations", "frequent"),
    ),
    "mean_rt": Measure(
        "Mean reaction time (s)", "the mean time that a person took over an estimate", ("rt",)
    ),
}

BY_DIRECTION = {
    "bias": Measure(
        "Estimation bias (°)", "the centre of the estimates, without lapses, less the angle shown"
    ),
    "sd": Measure("Estimation SD (°)", "the spread of the errors at one angle, without lapses"),
    "rt": Measure("Reaction time (s)", "the mean time taken over an estimate", ("rt",)),
    "detection": Measure(
        "Fraction detected",
        "the share of trials with an estimate in time and a report of seeing the stimulus",
        ("detection",),
    ),
}


def families(outcomes: Iterable[str], plan: Plan) -> tuple[list[str], list[str]]:
    """Those that are measured, and those that the reference model is fitted for."""
    measured = [*plan.measures, *["sigma_m"] * plan.motor_known]
    return measured, [name for name in dict.fromkeys(outcomes) if name not in measured]
