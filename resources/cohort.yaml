# Your cohort. Paths are relative to the folder that you run in. The first three settings
# are enough for the paper's design; remove the # from any other line that you need.

cohort: example # results go to results/example/
trials: example/trials.csv # SIMULATED example. One file, or data/{participant}_{visit}.csv
participants: example/participants.csv # optional: questionnaire scores and groups

# If your columns have other names (ours: yours). Ours are participant, visit, run, trial,
# condition, direction, estimate (or estimate_x and estimate_y), reference, detected, rt
# and contrast.
# columns: { participant: subject, estimate: response_angle }

# If your conditions have other labels (yours: ours). Ours are none, staircase_2_1,
# staircase_4_1, low and high; ignore drops those trials.
# conditions: { catch: none, easy: high, practice: ignore }

# To analyse only some rows (your column: the value or values to keep).
# keep: { block: main }

# answers: { left: yes, right: no } # your labels for DOTS and NO DOTS
# missing: [-99] # your codes for a missing value
# units: { angle: degrees, rt: s } # or radians, and ms

# For orientations, period is 180. If no direction is favoured, frequent_directions is [].
# design: { period: 360, frequent_directions: [-32, 32], burn_in: 170, deadline: 3 }
# exclusion: { min_detection: 0.8, max_rms_error: 30 }

# traits: [AQ, RISC, SPQ] # numeric columns of the participants table
# groups: [diagnosis] # its columns with two or more levels
# covariates: [age] # those that effects are adjusted for

# models: [BAYES, SWITCH] # or all; the paper's eleven if not given
# parameters: { sigma_sens: { by: coherence } } # a value for each level of your column
