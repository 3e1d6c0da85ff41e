import sys
from functools import cache
from pathlib import Path

RULES = Path(workflow.current_basedir.get_path_or_uri(secret_free=False))
ROOT = RULES.parents[1]
sys.path[:0] = [str(ROOT / "workflow"), str(RULES)]

from console import refuse, stop_on_input_error
from internals import adopt_rules, configs, output_path
from movingdots.config import load_settings
from movingdots.data.sources import cohort_files
from movingdots.pipeline import catalogue, fingerprint
from movingdots.pipeline.plan import Plan
from run import Run

with stop_on_input_error():
    SETTINGS = load_settings(*configs(workflow))
    SIMULATED = SETTINGS["trials"] is None
    DATA_FILES = [] if SIMULATED else cohort_files(SETTINGS)
    OUT = f"results/{SETTINGS['cohort']}"
    RUN = Run(output_path(workflow, OUT), SETTINGS, DATA_FILES)

WORK = f"{OUT}/work"
PEOPLE_PER_JOB = 10  # of a simulation


wildcard_constraints:
    sitting=r"[^/]+(/[^/]+)?",  # a participant, then a visit if there are any
    model=r"\w+",
    first=r"\d+",


def table(name):
    return f"{OUT}/tables/{name}.csv"


def tables(*names):
    return {name: table(name) for name in names}


def tables_if_planned(*names):
    """For `unpack`: those of these tables that this cohort has."""
    return lambda wildcards: tables(*(name for name in names if name in plan().tables))


@cache
def load_plan(path, modified):
    return Plan.load(path)


def plan():
    """What the data support. Calling this makes a rule wait until they have been read."""
    path = str(checkpoints.read_cohort.get().output.plan)
    return load_plan(path, Path(path).stat().st_mtime_ns)


def study_for(name, part="study"):
    """The study, or its plan, as an input, unless the output of this name is left out."""

    def study(wildcards):
        if name not in plan().tables + plan().figures:
            refuse(f"Left out of this cohort: {plan().why_left_out(name)}")
        return rules.read_cohort.output[part]

    return study


def reference_model(plan):
    return [plan.reference_model]


def each_sitting(pattern, chosen=None):
    """A file for each included sitting and each planned model, or those in `chosen(plan)`."""

    def files(wildcards):
        planned = plan()
        models = [model for model in planned.models if not chosen or model in chosen(planned)]
        return [
            f"{pattern}/{path}/{model}.json" for path in planned.sitting_paths for model in models
        ]

    return files


def fit_files(chosen=None):
    return each_sitting(f"{OUT}/fits", chosen)


def held_out_files():
    return each_sitting(f"{WORK}/cross_validation")


def responses_file(sitting, model):
    return f"{WORK}/responses/{plan().views[model]}/{sitting}.json"


def fit_inputs(wildcards):
    """A sitting's responses, and the fit that this one starts from, if any."""
    sitting, planned = wildcards.sitting, plan()
    if sitting not in planned.sitting_paths:
        refuse(f"This cohort has no included {sitting!r} to fit {wildcards.model} to.")
    if wildcards.model not in planned.contained:
        refuse(f"{wildcards.model} is not among the models that are fitted to this cohort.")
    smaller = planned.contained[wildcards.model]
    return {
        "responses": responses_file(sitting, wildcards.model),
        "contained": [f"{OUT}/fits/{sitting}/{smaller}.json"] if smaller else [],
    }


def figure_inputs(name):
    def inputs(wildcards):
        if name in catalogue.STUDY_FIGURES:
            return tables(*catalogue.STUDY_FIGURES[name].tables)
        wanted = [each.rstrip("?") for each in catalogue.FIGURES[name].tables]
        return {
            "plan": study_for(name, "plan")(wildcards),
            **tables_if_planned(*wanted)(wildcards),
        }

    return inputs


def figure_files(name):
    """In each format that is asked for, then the picture and the download of the report."""
    return {
        **{kind: f"{OUT}/figures/{name}.{kind}" for kind in SETTINGS["figures"]["formats"]},
        "shown": f"{WORK}/figures/{name}.webp",
        "download": f"{WORK}/figures/{name}.pdf",
    }


def figures(*names):
    return [path for name in names for path in figure_files(name).values()]


def planned_tables(wildcards):
    return tables(*plan().tables)


def planned_figures(wildcards):
    return figures(*plan().figures)


def cohort_inputs(wildcards):
    if SIMULATED:
        return {name: rules.simulate_cohort.output[name] for name in ("trials", "participants")}
    # They are where the config says, whatever prefix a module is given.
    return {"data": [local(str(path)) for path in DATA_FILES if "{" not in str(path)]}


def files_with_braces(wildcards):
    """Snakemake would take part of such an input's name for a wildcard."""
    return {str(path): fingerprint.of_path(path) for path in DATA_FILES if "{" in str(path)}


def recovered_models():
    """Imports NumPy, so only a run of model recovery calls it."""
    from movingdots.simulation.model_recovery import competitors

    return list(competitors(SETTINGS))
