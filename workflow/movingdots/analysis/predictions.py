"""What the fitted models say: predicted behaviour, and priors."""

import numpy as np
import pandas as pd

from movingdots.analysis.directions import mean_and_error, wide
from movingdots.analysis.fits import Fits
from movingdots.analysis.measures import bias_and_sd
from movingdots.circular import Array, wrap
from movingdots.config import Settings
from movingdots.data.sitting import Design, Sitting
from movingdots.fitting.result import Fit
from movingdots.likelihood.predict import Prediction, predict
from movingdots.models import MODELS

_PREDICTED = ["bias", "sd", "detection"]


def fitted_prediction(fit: Fit, design: Design, stimuli: Array, points: int) -> Prediction:
    blank = Sitting.of(stimuli, np.zeros(len(stimuli)), fit.sigma_m, design)
    return predict(MODELS[fit.model], fit.parameters, blank, points)


def predicted_behaviour(fit: Fit, design: Design, measures: Settings) -> pd.DataFrame:
    """Bias and SD by the same mixture fit as for responses, so the two can be compared."""
    model, directions = MODELS[fit.model], np.array(design.directions)
    flip = np.where(model.mirror_symmetric & (directions < 0), -1, 1)
    shown, index = np.unique(flip * directions, return_inverse=True)
    prediction = fitted_prediction(fit, design, shown, points=360)
    rows = []
    for direction, density, p_seen in zip(
        shown, prediction.density, prediction.p_seen, strict=True
    ):
        offsets: Array = wrap(prediction.angles - direction, 360)
        # A direction that is never seen has no estimates to describe.
        bias, sd, _ = bias_and_sd(offsets if p_seen > 1e-6 else offsets[:0], measures, density)
        rows.append((bias, sd, p_seen if model.detects else np.nan))
    biases, *others = np.array(rows)[index].T
    columns = [directions, flip * biases, *others]
    return pd.DataFrame(dict(zip(["direction", *_PREDICTED], columns, strict=True)))


def predictions_table(fits: Fits, design: Design, measures: Settings) -> pd.DataFrame:
    unfitted = pd.DataFrame({"direction": design.directions}).reindex(
        columns=["direction", *_PREDICTED]
    )
    parts = {
        key: unfitted if fit.skipped else predicted_behaviour(fit, design, measures)
        for key, fit in fits.items()
    }
    return pd.concat(parts, names=["participant", "model"]).droplevel(-1).reset_index()


def prediction_summary_table(predictions: pd.DataFrame, by_direction: pd.DataFrame) -> pd.DataFrame:
    """Data and model, each averaged over the cells that both have."""
    parts = {}
    for model, own in predictions.groupby("model", sort=False):
        for measure in _PREDICTED[: 2 + MODELS[str(model)].detects]:
            data, predicted = wide(by_direction, measure), wide(own, measure)
            parts[model, measure, "data"] = mean_and_error(data.where(predicted.notna()))
            parts[model, measure, "model"] = mean_and_error(predicted.where(data.notna()))
    return pd.concat(parts, names=["model", "measure", "of"]).droplevel(-1).reset_index()
