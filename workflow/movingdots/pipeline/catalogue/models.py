"""The fits, their predictions and the comparison of models."""

from movingdots.pipeline.catalogue.entries import Figure, Output

_COMPARED = ("two models",)

TABLES = {
    "fits": Output("Model fits"),
    "fit_quality": Output("Each person's misfit and flags"),
    "parameter_summary": Output("Each model's parameters over people"),
    "cross_validation": Output("Held-out log-likelihoods", ("cross-validation",)),
    "delta_bic": Output("Each person's BIC differences", _COMPARED),
    "delta_heldout": Output("Each person's held-out differences", (*_COMPARED, "cross-validation")),
    "model_comparison": Output("Model comparison", _COMPARED),
    "model_margins": Output("The leading model against each rival", _COMPARED),
    "leader_recovery": Output("Recovery of the leading model in this design", _COMPARED),
    "model_verdict": Output("The verdict on models", _COMPARED),
    "priors": Output("Fitted priors", ("a prior",)),
    "prior_over_time": Output("Learned priors, trial by trial", ("a learned prior",)),
    "predictions": Output("Each person's predicted behaviour"),
    "prediction_summary": Output("Mean predicted behaviour"),
    "predictive_checks": Output("Predictive checks"),
    "distributions": Output("Observed and predicted distributions of responses"),
}

FIGURES = {
    "model_comparison": Figure(
        "Each person's evidence for each model",
        "models.differences",
        ("delta_bic", "delta_heldout?", "model_comparison"),
    ),
    "distributions": Figure(
        "Distributions of responses, with the models' predictions",
        "predictions.distributions",
        ("distributions", "model_margins?"),
    ),
    "predictive_checks": Figure(
        "Bias and SD, with the models' predictions",
        "predictions.checks",
        ("predictive_checks", "model_margins?", "priors?"),
    ),
    "supplementary_04": Figure("Individual priors", "priors.individuals", ("priors",)),
    "prior_over_time": Figure("The prior over time", "priors.over_time", ("prior_over_time",)),
    "supplementary_10": Figure(
        "Predictions of BAYES_full",
        "predictions.full_model",
        ("predictive_checks",),
        ("model BAYES_full",),
    ),
    "article_06": Figure(
        "The reference model: its rivals, predictions and prior",
        "models.overview",
        ("delta_bic", "model_comparison", "predictive_checks", "priors"),
        ("a rival", "frequent"),
    ),
}

STUDY_FIGURES = {
    "model_recovery": Figure("Model recovery", "confusion.confusion", ("model_recovery",)),
}
