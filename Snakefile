# The moving-dots analysis of Karvelis et al. (2018). Start with README.md.

from snakemake.utils import min_version

min_version("9.27")


# Validated in common.smk, against workflow/schemas/config.schema.yaml.
configfile: workflow.current_basedir.join("config.yaml").get_path_or_uri(secret_free=False)


include: "workflow/rules/common.smk"
include: "workflow/rules/cohort.smk"
include: "workflow/rules/behaviour.smk"
include: "workflow/rules/fits.smk"
include: "workflow/rules/comparisons.smk"
include: "workflow/rules/recovery.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/studies.smk"


rule all:
    default_target: True
    input:
        rules.report.output,


onstart:
    start_run()


onsuccess:
    end_run()
