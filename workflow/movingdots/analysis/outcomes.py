"""The quantities that tables, figures and pages share, with their names for readers."""

from typing import NamedTuple


class Measure(NamedTuple):
    label: str
    needs: tuple[str, ...] = ()


MEASURES = {
    "mean_abs_bias": Measure("Mean absolute bias (°)"),
    "mean_sd": Measure("Mean variability (°)"),
    "hallucinations": Measure("Hallucinations", ("hallucinations",)),
    "hallucinations_frequent": Measure(
        "Hallucinations near a frequent direction", ("hallucinations",)
    ),
    "p_rel": Measure("Hallucination ratio", ("hallucinations",)),
    "mean_rt": Measure("Mean reaction time (s)", ("rt",)),
}

BY_DIRECTION = {
    "bias": Measure("Estimation bias (°)"),
    "sd": Measure("Estimation SD (°)"),
    "rt": Measure("Reaction time (s)", ("rt",)),
    "detection": Measure("Fraction detected", ("detection",)),
}

BAYES_PARAMETERS = ("theta_exp", "sigma_exp", "sigma_sens", "alpha")
PREDICTED_MODELS = ("BAYES", "BAYES_full")
