# Laquitaine & Gardner (2018), "A switching observer for human perceptual estimation", Neuron
# 97:462: twelve people estimate motion directions at three coherences under four priors.
#
# The raw files are at doi:10.17632/nxkvtrj9ps.1. The authors' one table of them is
# data/csv/data01_direction4priors.csv in the branch gh-pages of
# https://github.com/steevelaquitaine/projInference. Save it in data/, then:
#   snakemake --cores 8 --configfile resources/laquitaine2018_switching.yaml
cohort: laquitaine2018_switching
trials: data/data01_direction4priors.csv

# The response is a position, in estimate_x and estimate_y, which are our names too. Rows are in
# the order of the trials, and a person's runs are taken as one sitting.
columns:
  participant: subject_id
  direction: motion_direction
  reference: prior_mean
design: { frequent_directions: [0], burn_in: 0, deadline: null }

models: [BAYES, SAMPLE, SWITCH]
parameters:
  theta_exp: { fixed: 0 } # the prior has one mode
  sigma_sens: { by: motion_coherence }
  sigma_exp: { by: prior_std, bounds: [1, 2000] } # some people have next to no prior
cross_validation: { folds: 5 }
recovery: { models: [] } # list BAYES to add parameter recovery, which is simulated

figures:
  names: { motion_coherence: coherence, prior_std: prior SD }
