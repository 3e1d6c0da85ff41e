"""Error bars for repeated measures (Cousineau 2005; Morey 2008)."""

import numpy as np
import pandas as pd


def within_subject_error(wide: pd.DataFrame) -> pd.Series:
    """The standard error of each column (condition), with a row for each person."""
    conditions = wide.notna().any().sum()
    correction = np.sqrt(conditions / (conditions - 1)) if conditions > 1 else np.nan
    return wide.sub(wide.mean(axis=1), axis=0).sem() * correction
