"""Maximum-likelihood fits."""

# With fewer seen trials than this for each parameter, a model is not fitted.
TRIALS_PER_PARAMETER = 3
