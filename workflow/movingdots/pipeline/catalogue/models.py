"""The fits, their predictions and the comparison of models."""

from movingdots.pipeline.catalogue.entries import Figure, Output

TABLES = {
    "fits": Output("Model fits"),
    "fit_quality": Output("Each person's misfit and flags"),
    "model_comparison": Output("Model comparison", ("two models",)),
    "delta_bic": Output("Each person's BIC differences", ("two models",)),
    "priors": Output("Fitted priors", ("model BAYES",)),
    "predictions": Output("Each person's predicted behaviour", ("a predicted model",)),
    "prediction_summary": Output("Mean predicted behaviour", ("a predicted model",)),
}

FIGURES = {
    "supplementary_04": Figure("Individual priors", "models.priors", ("priors",)),
    "supplementary_10": Figure(
        "Predictions of BAYES_full",
        "models.full_predictions",
        ("prediction_summary",),
        ("model BAYES_full",),
    ),
    "article_06": Figure(
        "Model comparison and BAYES's predictions",
        "models.comparison",
        ("delta_bic", "model_comparison", "prediction_summary", "priors"),
        ("model BAYES", "a rival"),
    ),
}

STUDY_FIGURES = {
    "model_recovery": Figure("Model recovery", "confusion.confusion", ("model_recovery",)),
}
