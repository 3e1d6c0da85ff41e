$schema: https://json-schema.org/draft/2020-12/schema
description: >-
  A config, after it is merged into config.yaml. Values are read as text, and then given
  the type that is stated here.
type: object
additionalProperties: false

$defs:
  share: { type: number, minimum: 0, maximum: 1 }
  positive: { type: number, exclusiveMinimum: 0 }
  names:
    type: [array, "null"]
    uniqueItems: true
    items: { type: string, minLength: 1, maxLength: 80 }
  labels: { type: array, items: { type: string } }
  score:
    description: Mean, SD, lowest and highest.
    type: array
    items: { type: number, minimum: 0 }
    minItems: 4
    maxItems: 4

properties:
  cohort:
    description: >-
      A folder name of letters, digits, single spaces, '.', '_' and '-', that starts with
      a letter or digit.
    type: string
    maxLength: 80
    pattern: '^\w([\w-]|[. ][\w-])*$(?!\n)'
  trials:
    description: One file, or a path with {participant}, {visit}, {run} or * in it.
    type: [string, "null"]
    minLength: 1
  participants:
    description: The file of questionnaire scores and groups.
    type: [string, "null"]
  columns:
    description: Our column name, then yours; or null, to ignore a column that has our name.
    type: object
    propertyNames:
      enum: [participant, visit, run, trial, condition, direction, estimate, estimate_x,
             estimate_y, reference, detected, rt, contrast]
    properties:
      direction: { type: string }
    additionalProperties: { type: [string, "null"], minLength: 1 }
  conditions:
    description: Your label, then ours.
    type: object
    additionalProperties:
      enum: [none, staircase_2_1, staircase_4_1, low, high, ignore]
  keep:
    description: Your column, then the value or values to keep.
    type: object
    additionalProperties:
      type: [string, array]
      minItems: 1
      items: { type: string }
  answers:
    description: Your label of a detection answer, then yes (DOTS) or no (NO DOTS).
    type: object
    additionalProperties: { type: boolean }
  table:
    description: The name of the sheet, or of the MATLAB variable, that holds the trials.
    type: [string, "null"]
  lists:
    description: Which value to take from a cell that holds several.
    type: [string, "null"]
    enum: [first, last, null]
  missing:
    description: A list of codes for a missing value; or a column, then its list.
    type: [array, object, "null"]
    items: { type: string }
    additionalProperties: { $ref: "#/$defs/labels" }
  estimates:
    type: object
    additionalProperties: false
    properties:
      clockwise: { type: boolean }
      zero: { enum: [right, top, left, bottom] }
      y_axis: { enum: [up, down] }
      centre:
        description: The x and y of the stimulus's centre.
        type: array
        items: { type: number }
        minItems: 2
        maxItems: 2
  units:
    type: object
    additionalProperties: false
    properties:
      angle: { enum: [degrees, radians] }
      rt: { enum: [s, ms] }
  design:
    type: object
    additionalProperties: false
    properties:
      period:
        description: 360 for directions, or 180 for orientations.
        type: integer
        enum: [180, 360]
      frequent_directions:
        description: A list of degrees from the reference, or [] for none.
        type: array
        items: { type: number, minimum: -360, maximum: 360 }
      bins:
        description: How many equal bins summarise continuous directions.
        type: integer
        minimum: 4
        maximum: 72
      burn_in:
        description: The number of trials to drop from the start of each sitting.
        type: integer
        minimum: 0
      deadline:
        description: Seconds, whatever the unit of rt; or null.
        type: [number, "null"]
        exclusiveMinimum: 0
        maximum: 120
  exclusion:
    type: object
    additionalProperties: false
    properties:
      min_detection:
        description: A share from 0 up to 1, not a percentage.
        type: number
        minimum: 0
        exclusiveMaximum: 1
      max_rms_error: { $ref: "#/$defs/positive", description: Degrees. }
  measures:
    type: object
    additionalProperties: false
    properties:
      min_trials: { type: integer, minimum: 3 }
      min_sd: { type: number, minimum: 1, maximum: 30, description: Degrees. }
      window: { type: number, exclusiveMinimum: 0, maximum: 90, description: Degrees. }
      temporal_step: { type: integer, minimum: 5, description: Trials. }
  traits:
    description: A list of numeric columns of the participants table.
    $ref: "#/$defs/names"
  groups:
    description: A list of columns of the participants table, each with two or more levels.
    $ref: "#/$defs/names"
  models:
    description: A list of model names, or all.
    type: [array, string, "null"]
    pattern: "^all$"
    minItems: 1
    uniqueItems: true
    items: { type: string }
  covariates:
    description: A list of columns of the participants table.
    $ref: "#/$defs/names"
    type: array
  baselines:
    description: A grouping, then the level that its others are contrasted with.
    type: object
    additionalProperties: { type: string }
  model_files:
    description: A list of Python files.
    type: array
    uniqueItems: true
    items: { type: string, minLength: 1 }
  reference_model:
    description: The name of one of the fitted models.
    type: [string, "null"]
  parameters:
    description: A parameter's name, then its by, fixed or bounds.
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        by: { type: string, minLength: 1, description: A column of the trials. }
        fixed: { type: number }
        bounds:
          description: The lowest value, then the highest.
          type: array
          items: { type: number }
          minItems: 2
          maxItems: 2
  cross_validation:
    type: object
    additionalProperties: false
    properties:
      folds:
        description: From 2 to 20, or 0 for none.
        type: integer
        minimum: 0
        maximum: 20
        not: { const: 1 }
  figures:
    type: object
    additionalProperties: false
    properties:
      width_mm: { type: number, minimum: 50, maximum: 400 }
      font: { type: string, minLength: 1 }
      dpi: { type: integer, minimum: 50, maximum: 1200 }
      formats: { type: array, minItems: 1, uniqueItems: true, items: { enum: [png, pdf, svg, tiff] } }
      palette:
        description: A seaborn palette's name, or a list of colours.
        type: [string, array, "null"]
        minItems: 1
        items: { type: string }
      names:
        description: A column or level, then the name to show.
        type: object
        additionalProperties: { type: string }
  recovery:
    type: object
    additionalProperties: false
    properties:
      models: { $ref: "#/$defs/names", type: array }
      participants: { type: integer, minimum: 3, maximum: 10000 }
      trials: { type: integer, minimum: 100, maximum: 100000 }
      no_stimulus_trials: { type: integer, minimum: 1, maximum: 100000 }
  fitting:
    type: object
    additionalProperties: false
    properties:
      effort: { type: integer, minimum: 1, maximum: 20 }
  pooling:
    type: object
    additionalProperties: false
    properties:
      model: { type: [string, "null"], description: The name of one of the fitted models. }
  model_recovery:
    type: object
    additionalProperties: false
    properties:
      participants: { type: integer, minimum: 1, maximum: 10000 }
  planning:
    type: object
    additionalProperties: false
    properties:
      model: { type: string }
      parameter: { type: string }
      difference: { type: number, minimum: -3, maximum: 3 }
      reliability: { type: number, minimum: 0, maximum: 0.99 }
      correlation: { type: number, minimum: -0.9, maximum: 0.9 }
      participants:
        { type: array, minItems: 1, uniqueItems: true, items: { type: integer, minimum: 10, maximum: 10000 } }
      trials:
        { type: array, minItems: 1, uniqueItems: true, items: { type: integer, minimum: 30, maximum: 100000 } }
      batches: { type: integer, minimum: 2, maximum: 1000 }
      people_per_batch: { type: integer, minimum: 10, maximum: 10000 }
      cohorts_per_batch: { type: integer, minimum: 1, maximum: 10000 }
  seed: { type: integer, minimum: 0 }
  simulation:
    type: object
    additionalProperties: false
    properties:
      participants: { type: integer, minimum: 1, maximum: 5000 }
      backgrounds:
        type: array
        minItems: 1
        maxItems: 2
        items:
          type: object
          additionalProperties: false
          required: [luminance, weight, threshold, spq]
          properties:
            luminance: { $ref: "#/$defs/positive" }
            weight: { $ref: "#/$defs/positive" }
            threshold: { $ref: "#/$defs/positive" }
            spq: { type: boolean }
      inattentive:
        type: object
        propertyNames: { enum: [detection, estimation, both] }
        additionalProperties: { type: number, minimum: 0, maximum: 0.3 }
      aq_effect:
        type: object
        additionalProperties: false
        properties:
          parameter: { enum: [theta_exp, sigma_exp, sigma_sens, alpha, sigma_m] }
          correlation: { type: number, minimum: -0.9, maximum: 0.9 }
      learning_trials: { type: [integer, "null"], minimum: 1 }
      scores:
        type: object
        propertyNames: { enum: [AQ, RISC, SPQ] }
        additionalProperties: { $ref: "#/$defs/score" }
