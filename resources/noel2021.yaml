# Noel, Zhang, Stocker & Angelaki (2021), PLOS Biology 19:e3001215: 25 controls and 17 autistic
# people estimate orientations in three blocks, the first without feedback.
#
# The authors publish a MATLAB file for each person and block. noel2021_tables.py gathers them
# into two tables, with the blocks woFB, wFB1 and wFB2 as visits 1, 2 and 3:
#   git clone https://github.com/lingqiz/ASD_Encoding_2020 data/ASD_Encoding_2020
#   python resources/noel2021_tables.py data/ASD_Encoding_2020 data/noel2021
#   snakemake --cores 8 --configfile resources/noel2021.yaml
cohort: noel2021
trials: data/noel2021/trials.csv
participants: data/noel2021/participants.csv
design: { period: 180, frequent_directions: [], burn_in: 0, deadline: null }

models: [EFFICIENT, NO_PRIOR]
cross_validation: { folds: 5 }

traits: [AQ, SCQ]
groups: [group]
covariates: [group]
baselines: { group: control }
