# The people of laquitaine2018_switching.yaml, which says where to get them, under an observer
# that learns its prior and is not told the blocks. The folds are the same in both runs.
# Pooling it takes long, so this asks for the held-out scores alone:
#   snakemake --cores 8 results/laquitaine2018_learning/tables/cross_validation.csv \
#     --configfile resources/laquitaine2018_learning.yaml
cohort: laquitaine2018_learning
trials: data/data01_direction4priors.csv
columns:
  participant: subject_id
  direction: motion_direction
  reference: prior_mean
design: { frequent_directions: [0], burn_in: 0, deadline: null }

models: [LEARN]
parameters:
  sigma_sens: { by: motion_coherence }
cross_validation: { folds: 5 }
recovery: { models: [] }

figures:
  names: { motion_coherence: coherence }
