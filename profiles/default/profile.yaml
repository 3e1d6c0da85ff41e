# Snakemake applies these to every run of this workflow.

# The default scheduler solves an integer program over all that is ready, each time one of
# some 900 short jobs ends.
scheduler: greedy
scheduler-subsample: 16
# A killed run is finished by the next one. The workflow locks each cohort's folder
# itself, in a way that does not outlive the run.
rerun-incomplete: true
nolock: true
# Each result's record of provenance takes the place of Snakemake's metadata.
drop-metadata: true
