# Real motion-direction estimates from Laquitaine & Gardner (2018), Neuron 97:462.
# Download data01_direction4priors.csv from doi:10.17632/nxkvtrj9ps.1 into data/, then:
#   snakemake --cores 8 --configfile resources/laquitaine2018.yaml
cohort: laquitaine2018
trials: data/data01_direction4priors.csv
columns:
  participant: subject_id
  condition: motion_coherence
  direction: motion_direction
  reference: prior_mean
  rt: reaction_time
# The highest coherence only stands in for high contrast, so the motor noise that is
# estimated from it includes some sensory noise.
conditions: { "0.06": low, "0.12": ignore, "0.24": high }
keep: { prior_std: 40 }
design: { frequent_directions: [0], burn_in: 0, deadline: null }
exclusion: { max_rms_error: 45 }
