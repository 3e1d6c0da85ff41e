"""Statistical tests, with the conventions of the MATLAB and JASP that the authors used."""

SIGNIFICANCE = 0.05
# A correlation needs this many people with both values.
MIN_PAIRS = 5
