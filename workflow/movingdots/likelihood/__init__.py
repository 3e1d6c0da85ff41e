"""The numerics that turn a model into a likelihood: quadrature, discontinuities and series."""
