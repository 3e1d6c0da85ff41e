"""A hierarchical model, which learns the population from the cohort. See docs/pooling.md.

Each sitting's likelihood is sampled (`sample`) and summarised as a sum of bells (`surrogate`), in
a few rounds that close in on the population (`pool`). Any `regression` on traits, groups and
visits then costs no further likelihood: `gibbs` samples it, and `posterior` reads off the answers.
"""

ROUNDS = 3
MOST_PARAMETERS = 20
"""With more, a sitting's sample takes a hundred times as long as with five, and fails its check."""
