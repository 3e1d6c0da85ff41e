import shlex
import sys
from functools import cache
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

ROOT = Path(workflow.basedir)
SCRIPTS = ROOT / "workflow" / "scripts"
LIBRARY = ROOT / "workflow" / "movingdots"
sys.path[:0] = [str(LIBRARY.parent), str(ROOT / "workflow" / "rules")]

from console import quieten, stop_on_input_error
from movingdots.pipeline import catalogue, fingerprint, results_folder
from movingdots.config import load_settings
from movingdots.errors import InputError
from movingdots.pipeline.plan import Plan
from movingdots.analysis.outcomes import PREDICTED_MODELS
from movingdots.data.sources import cohort_files
from workers import run_in_worker

with stop_on_input_error():
    SETTINGS = load_settings(config)
    SIMULATED = SETTINGS["trials"] is None
    DATA_FILES = [] if SIMULATED else cohort_files(SETTINGS)

OUT = f"results/{SETTINGS['cohort']}"
WORK = f"{OUT}/work"
LOGS = f"{OUT}/logs"
ENVIRONMENT = str(ROOT / "envs" / "movingdots.yaml")
USES_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
# These go by the environment, not by params, so that moving the checkout reruns nothing.
EXPORTS = {
    "PYTHONPATH": str(LIBRARY.parent),
    # Or glibc hands each freed array back to the system, which then faults it in again.
    "MALLOC_TOP_PAD_": str(2**25),
}
EXPORTED = " ".join(f"{name}={shlex.quote(value)}" for name, value in EXPORTS.items())
# Without cached bytecode, each job would compile the library again.
shell.prefix(
    f"set -euo pipefail; unset PYTHONDONTWRITEBYTECODE; export {EXPORTED}; ".replace(
        "{", "{{"
    ).replace("}", "}}")
)
LOCKS = []


wildcard_constraints:
    participant=r"[^/]+",
    model=r"\w+",
    first=r"\d+",


def depends_on(script, *keys, files=()):
    """A rule's params: it reruns when these settings, or code that it imports, change."""
    return {
        "code": fingerprint.of_code(SCRIPTS / f"{script}.py", *files),
        "settings": lambda wildcards: {key: SETTINGS[key] for key in keys},
    }


def table(name):
    return f"{OUT}/tables/{name}.csv"


def tables(*names):
    return {name: table(name) for name in names}


@cache
def load_plan(path, modified):
    return Plan.load(path)


def force_use_threads():
    """Or each fit, which is a `run` job, would start a Snakemake of its own.

    A profile cannot say so, because a cluster's nodes read none. These settings come after
    the rules are read and are used before `onstart`, so only an input function can.
    """
    if workflow.execution_settings:
        workflow.execution_settings.use_threads = True


def plan():
    """What the data support. Calling this makes a rule wait until they have been read."""
    force_use_threads()  # every way to a fit passes here
    path = str(checkpoints.read_cohort.get().output.plan)
    return load_plan(path, Path(path).stat().st_mtime_ns)


def refuse(message):
    with stop_on_input_error():
        raise InputError(message)


def study_for(name, part="study"):
    """The study, or its plan, as an input, unless the output of this name is left out."""

    def study(wildcards):
        if name not in plan().tables + plan().figures:
            refuse(f"Left out of this cohort: {plan().why_left_out(name)}")
        return rules.read_cohort.output[part]

    return study


def fit_files(*models):
    """Everyone's fits of those of these models that are planned, or else of them all."""
    return lambda wildcards: [
        f"{OUT}/fits/{participant}/{model}.json"
        for participant in plan().included
        for model in plan().models
        if model in models or not models
    ]


def fit_inputs(wildcards):
    """A person's responses, then the fit that this one starts from, if any."""
    person, planned = wildcards.participant, plan()
    if person not in planned.included or wildcards.model not in planned.contained:
        refuse(f"This cohort has no included {person!r} to fit {wildcards.model} to.")
    smaller = planned.contained[wildcards.model]
    return {
        "responses": f"{rules.read_cohort.output.responses}/{person}.json",
        "contained": [f"{OUT}/fits/{person}/{smaller}.json"] if smaller else [],
    }


def fit_command(input, output, params):
    files = [input.bessel, input.responses, output.fit, *input.contained]
    return list(map(str, [SCRIPTS / "fit.py", params.effort, *files]))


def figure_inputs(name):
    def inputs(wildcards):
        if name in catalogue.STUDY_FIGURES:
            return tables(*catalogue.STUDY_FIGURES[name].tables)
        wanted = [each.rstrip("?") for each in catalogue.FIGURES[name].tables]
        return {
            "plan": study_for(name, "plan")(wildcards),
            **tables(*(each for each in wanted if each in plan().tables)),
        }

    return inputs


def figure_settings(name):
    return ["planning"] if name in catalogue.STUDY_FIGURES else ["design", "exclusion"]


def figure_code(figure):
    source = figure.drawing.partition(".")[0]
    return [LIBRARY / "figures" / f"{source}.py"]


def planned_tables(wildcards):
    return tables(*plan().tables)


def planned_figures(wildcards):
    return expand(f"{OUT}/figures/{{name}}.{{kind}}", name=plan().figures, kind=["png", "pdf"])


def recovered_models():
    """Imports NumPy, so only a run of model recovery calls it."""
    from movingdots.models import MODELS

    return SETTINGS["models"] or list(MODELS)


def lift_rate_limit():
    """Under a limit, each finished job leaves a timer that wakes the scheduler every second.

    No option turns that off. A cluster keeps its limit, and so does a user who set a lower one.
    """
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if limit and workflow.local_exec and limit.max_jobs >= 100 * limit.timespan:
        workflow.scheduler.job_rate_limiter = None


def start_run():
    """Refuses bad input here, where that is one message and nothing is yet deleted."""
    with stop_on_input_error():
        LOCKS.append(results_folder.lock(Path(OUT)))
        reading = any(job.is_checkpoint for job in workflow.dag.needrun_jobs())
        # Under conda this process may lack the libraries; the job then does the refusing.
        if reading and not USES_CONDA:
            from movingdots.pipeline.study import load_study

            study = None if SIMULATED else load_study(SETTINGS)
            people = study.signatures() if study else []
            results_folder.check_owner(Path(OUT), SETTINGS["trials"], people)
    lift_rate_limit()
    if not workflow.output_settings.verbose:
        quieten(logger, keep_commands=workflow.output_settings.printshellcmds)


def end_run():
    if any(job.rule.name == "report" for job in workflow.dag.jobs):
        print(f"The report is {Path(OUT).resolve() / 'report.html'}", file=sys.stderr)
