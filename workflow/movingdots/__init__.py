"""Bayesian observer models for the moving-dots task of Karvelis et al. (2018).

Nothing is imported here: some 900 fit jobs pay for whatever this file loads.
"""

__version__ = "0.1.0"
