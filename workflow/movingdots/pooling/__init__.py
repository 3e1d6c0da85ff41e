"""A hierarchical model, which learns the population from the cohort.

Each person's parameters and motor noise are independent normal draws on the scales of
`person.population_scales`, cut off at the bounds. A trait shifts the means. See docs/pooling.md.
"""
