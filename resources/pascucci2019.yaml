# Pascucci et al. (2019), PLOS Biology 17:e3000144, Experiment 2: ten people estimate 440
# orientations each, in a study of serial dependence.
#
# Save Experiment2_rawdata.csv from doi:10.5281/zenodo.2544946 in data/. The R package circhelp
# has the same table, as Pascucci_et_al_2019_data. Then:
#   snakemake --cores 8 --configfile resources/pascucci2019.yaml
cohort: pascucci2019
trials: data/Experiment2_rawdata.csv

# Rows are in the order of the trials, which LEARN relies on. The column rt is in seconds.
columns:
  participant: observer
  direction: orientation
  estimate: reported
design: { period: 180, frequent_directions: [], burn_in: 0, deadline: null }

models: [NO_PRIOR, EFFICIENT, LEARN]
cross_validation: { folds: 5 }
