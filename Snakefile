# The moving-dots analysis of Karvelis et al. (2018). Start with README.md.

from snakemake.utils import min_version

min_version("9.27")


# This one also merges the config into config.yaml, and validates it.
include: "workflow/rules/common.smk"
include: "workflow/rules/cohort.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/behaviour.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/effects_inputs.smk"
include: "workflow/rules/effects.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        rules.report.output,


# Gives each of those rules its log, environment, resident workers and record of provenance.
adopt_rules(workflow, rules, RUN)
