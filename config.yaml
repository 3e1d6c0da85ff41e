# The paper's settings, applied to a SIMULATED cohort. To analyse your own, leave this
# file alone and pass a short one with --configfile: see docs/config.md.

cohort: simulated # results go to results/<cohort>/
trials: null # one file, or data/{participant}.csv; null simulates a cohort
participants: null # optional: questionnaire scores and groups

columns: {} # our column name: theirs
conditions: {} # their label: ours, or ignore
answers: {} # their label of a detection answer: yes or no
keep: {} # their column: the value or values to keep
table: null # the sheet or MATLAB variable, if a file has several
lists: null # first or last, for cells that hold several values
missing: null # codes for a missing value, such as [-99]
units:
  angle: degrees # or radians
  rt: s # or ms
estimates: # how they are measured, if directions run anticlockwise from the right
  clockwise: false
  zero: right # or top, left or bottom
  y_axis: up # of positions; or down
  centre: [0, 0] # of positions

design:
  period: 360 # 180 for orientations
  frequent_directions: [-32, 32] # degrees from the reference; [] for none
  bins: 12 # equal bins that summarise continuous directions
  burn_in: 170 # trials dropped while the staircases converge
  deadline: 3 # seconds allowed for an estimate; null for no limit

exclusion: # judged on high-contrast trials
  min_detection: 0.8 # more than this share must be seen
  max_rms_error: 30 # degrees

measures:
  min_trials: 5 # seen trials that a direction needs for a bias and an SD
  min_sd: 2 # degrees; keeps that fit from collapsing onto single responses
  window: 8 # degrees either side of a frequent direction, for hallucinations
  temporal_step: 30 # trials between the points of the temporal analysis

traits: null # null: those of AQ, RISC and SPQ that are present
groups: null # null: background_luminance, if present
covariates: [] # columns of the participants table that effects are adjusted for
baselines: {} # grouping: the level that the others are contrasted with

models: null # null: the paper's eleven; or a list, or all
model_files: [] # Python files that define your own models
reference_model: null # null: BAYES if it is fitted, else the first of models
parameters: {} # name: its by, fixed or bounds
cross_validation:
  folds: 0 # 0 for none

fitting:
  effort: 1 # multiplies the starts of each participant's fits, and so their time

pooling:
  model: null # of the hierarchical estimates; null for the reference model

recovery: # always simulated: in the paper's design, and for your own cohort in its design too
  models: [BAYES, BAYES_pi, BAYES_full] # for the paper's design; [] for no recovery at all
  participants: 80
  trials: 200 # low contrast
  no_stimulus_trials: 100 # more, for models of detection

model_recovery: # for `snakemake model_recovery`, with the trials of `recovery`
  participants: 20 # simulated from each model

planning: # for `snakemake planning`
  model: BAYES
  parameter: sigma_sens # the one that the three effects are on
  correlation: -0.3 # of a trait with its true value
  difference: 0.5 # between two groups, or two visits, in SDs of its true value
  reliability: 0.8 # of true values between visits
  participants: [40, 80, 160, 320]
  trials: [100, 200, 400, 800] # seen, at low contrast
  batches: 6 # independent repeats, whose scatter gives the error bars
  people_per_batch: 100
  cohorts_per_batch: 200

figures:
  width_mm: 183 # two journal columns; 89 for one
  font: DejaVu Sans
  dpi: 200
  formats: [png, pdf] # also svg and tiff
  palette: null # a seaborn palette's name or a list of colours; null for Okabe and Ito's
  names: {} # a column or level: the name to show

seed: 2018 # the one source of randomness

simulation: # used only when trials is null
  participants: 91
  backgrounds: # luminance and threshold contrast in cd/m²; weight sets the group's size
    - { luminance: 1.16, weight: 50, threshold: 0.172, spq: false }
    - { luminance: 5.18, weight: 41, threshold: 0.365, spq: true }
  inattentive: # the share of people who miss dots, point at random, or do both
    detection: 0.022
    estimation: 0.044
    both: 0.022
  aq_effect: # RISC and SPQ are linked to nothing
    parameter: sigma_sens
    correlation: -0.3
  learning_trials: 170 # the prior is complete by this trial; null for no prior at all
  scores: # mean, SD, lowest and highest
    AQ: [20.3, 8.3, 0, 50]
    RISC: [31.7, 11.9, 0, 78]
    SPQ: [26.4, 13.8, 0, 74]
