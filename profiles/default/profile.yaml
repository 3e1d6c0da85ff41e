# Snakemake applies these to every run of this workflow.

# The default scheduler solves an integer program for each of some 900 short jobs.
scheduler: greedy
# A killed run is finished by the next one. The workflow locks each cohort's folder
# itself, in a way that does not outlive the run.
rerun-incomplete: true
nolock: true
show-failed-logs: true
