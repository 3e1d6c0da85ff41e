"""What we use of Snakemake beyond its documented interface, with `submissions`.

Snakemake keeps the graph and the scheduling. We take over two things for our own rules: a
script runs in a resident worker, and its record of provenance says whether it has to run.
"""

import logging
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from snakemake.exceptions import SpawnedJobError
from snakemake.io import local
from snakemake.logging import logger
from snakemake.settings.types import DeploymentMethod

from console import Progress, end_when_unread
from movingdots.pipeline.provenance import Recipe
from run import ENVIRONMENT, Run
from submissions import Submissions
from workers import SCRIPTS

_RULES = Path(__file__).resolve().parent
_SUBSAMPLE = 16  # as in the default profile
_CONDA_ARGUMENT = 8  # of a rule's function


def output_path(workflow: Any, path: str) -> Path:
    """Where an output really goes, given the prefix of a module."""
    return Path(workflow.modifier.path_modifier.replace_prefix(f"{path}/", "output"))


def configs(workflow: Any) -> list[Any]:
    """The config's files and values, in order. Snakemake's own reading makes 8 of an id 010."""
    if not workflow.modifier.is_main_snakefile():
        return [workflow.config]
    given = workflow.overwrite_configfiles
    declared = [path for path in workflow.configfiles if path not in given]
    return [*declared, *given, workflow.config_settings.config]


def _plain(named: Any) -> dict[str, Any]:
    return {
        name: str(paths) if isinstance(paths, str) else list(map(str, paths))
        for name, paths in named.items()
    }


def _python(conda_environment: str | None) -> str | None:
    return conda_environment and str(Path(conda_environment, "bin", "python").absolute())


class _Adopter:
    def __init__(self, workflow: Any, run: Run) -> None:
        self.workflow, self.run = workflow, run
        self.names: dict[Any, str] = {}
        """Our rules, each with a pattern for the names of its jobs."""
        self.is_module = not workflow.modifier.is_main_snakefile()
        self.uses_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
        if self.uses_conda:
            run.use_conda()

    def adopt(self, name: str, rule: Any) -> None:
        wildcards = sorted(rule.wildcard_names, key=lambda w: rule.output[0].find(f"{{{w}"))
        self.names[rule] = "/".join([name, *(f"{{{wildcard}}}" for wildcard in wildcards)])
        if not rule.log:
            rule.log_modifier = rule.output_modifier
            rule.set_log(local(self.run.log(self.names[rule])))  # it has its prefix already
        rule.conda_env = rule.conda_env or str(ENVIRONMENT)
        # Not a partial, on which Snakemake's linter fails.
        rule.run_func = lambda *arguments: self._execute(rule, *arguments)
        if self.workflow.remote_exec:
            # On a node, SLURM's plugin would start another Snakemake for each job of a group.
            rule.group = None
            self.workflow.localrules(rule.name)

    def _recipe(self, rule: Any, inputs: Any, outputs: Any, params: Any, wildcards: Any) -> Recipe:
        name = self.names[rule].format(**wildcards)
        paths = [list(map(str, files)) for files in (inputs, outputs)]
        return Recipe(name, SCRIPTS / Path(rule.script).name, dict(params.items()), *paths)

    def _execute(self, rule: Any, *arguments: Any) -> None:
        inputs, outputs, params, wildcards = arguments[:4]
        worked = self.run.execute(
            self._recipe(rule, inputs, outputs, params, wildcards),
            _python(arguments[_CONDA_ARGUMENT]),
            input=_plain(inputs),
            output=_plain(outputs),
            wildcards=_plain(wildcards),
        )
        if not worked:
            raise SpawnedJobError  # the one error for which Snakemake prints no traceback

    def _is_up_to_date(self, job: Any) -> bool:
        """If not, Snakemake is given the reason."""
        dag = self.workflow.dag
        if not dag.forcefiles.isdisjoint(job.output) or job.rule in dag.forcerules:
            return False
        if not self.workflow.is_main_process:
            return True  # a cluster's node does only what it was sent
        if dag.is_running(job) or any(f.flags.get("checkpoint_target") for f in job.input):
            return False
        recipe = self._recipe(job.rule, job.input, job.output, job.params, job.wildcards)
        change, reason = self.run.provenance.change(recipe), dag.reason(job)
        if change == "outputs":
            reason.forced = True
        elif change == "code":
            reason.code_changed = True
        elif change:
            reason.input_changed = True
        return not change

    def _judge_by_provenance(self) -> None:
        """Snakemake passes over finished jobs, so for a moment the up-to-date count as such."""
        dag = self.workflow.dag
        update_needrun = dag.update_needrun

        async def judged(*arguments: Any, **options: Any) -> None:
            finished, settled = set(dag._finished), set(dag._finished)
            for level in dag.toposorted():
                for job in level:
                    if job.rule in self.names and job not in settled:
                        waits = not settled.issuperset(dag._dependencies[job])
                        if self._is_up_to_date(job) and not waits:
                            settled.add(job)
            dag._finished |= settled
            try:
                await update_needrun(*arguments, **options)
            finally:
                dag._finished -= settled - finished
            dag._len = len(dag._finished | dag._needrun)

        dag.update_needrun = judged

    def _our_jobs(self) -> list[Any]:
        return [job for job in self.workflow.dag.jobs if job.rule in self.names]

    def _start(self) -> None:
        workflow = self.workflow
        end_when_unread(False)
        if not (jobs := self._our_jobs()):
            return
        for rule in self.names:  # before anyone can edit what the workers will import
            self.run.provenance.code(SCRIPTS / Path(rule.script).name)
        self.run.start(_python(jobs[0].conda_env.address) if self.uses_conda else None)
        if workflow.local_exec and not self.is_module:
            # Snakemake's handler takes the scheduler's lock, and hangs if that is held.
            with suppress(ValueError):  # only the main thread can choose
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
        output = workflow.output_settings
        if not (self.is_module or output.verbose or output.printshellcmds or output.quiet):
            # Snakemake's --quiet would hide errors too, and from its log file as well.
            for handler in logger.handlers:
                if handler.name == "DefaultStreamHandler":
                    handler.setLevel(logging.WARNING)
            logger.addHandler(Progress())

    def _succeed(self) -> None:
        """Also when there was nothing to do, which `onsuccess` does not see."""
        workflow = self.workflow
        if workflow.is_main_process and not (workflow.dryrun or workflow.touch):
            jobs = self._our_jobs()
            self.run.finish({self.names[job.rule].format(**job.wildcards) for job in jobs})

    def _fail(self) -> None:
        if self.run.explain_failures() and not self.is_module:
            os._exit(1)  # so that ours is the last word

    def _after(self, method: str, ours: Callable[[], None], first: bool = False) -> None:
        """Runs `ours` after a method of the workflow, or else `first`."""
        theirs = getattr(self.workflow, method)

        def both(*arguments: Any, **options: Any) -> Any:
            if first:
                ours()
            result = theirs(*arguments, **options)
            if not first:
                ours()
            return result

        setattr(self.workflow, method, both)

    def _tune_scheduler(self) -> None:
        workflow, settings = self.workflow, self.workflow.scheduling_settings
        if workflow.remote_exec and all(j.rule in self.names for j in workflow.dag.needrun_jobs()):
            # A node reads no profile, and SLURM's plugin lets it run one job at a time.
            workflow.global_resources["_nodes"] = 2 * workflow.cores
            settings.subsample, settings.max_jobs_per_timespan = _SUBSAMPLE, None
        # Under a limit, each finished job leaves a timer that wakes the scheduler every second.
        # No option turns that off. A cluster keeps its limit, as does a user who set a lower one.
        limit = settings.max_jobs_per_timespan
        if limit and workflow.local_exec and limit.max_jobs >= 100 * limit.timespan:
            settings.max_jobs_per_timespan = None

    def _prepare(self) -> None:
        """By now every Snakefile has been read. A module's own handlers would be ignored."""
        workflow, execution = self.workflow, self.workflow.execution_settings
        if execution and execution.no_hooks and workflow.is_main_process:
            # That option is for the user's handlers, and ours guard the results.
            workflow._onstart = workflow._onsuccess = workflow._onerror = lambda log: None
            execution.no_hooks = False
        self._judge_by_provenance()
        if any(rule.group for rule in self.names):  # they have none where jobs run locally
            Submissions(workflow).install()
        self._after("_onstart", self._start, first=True)
        self._after("_onerror", self._fail)

    def install(self) -> None:
        end_when_unread(self.workflow.is_main_process)
        self._after("_prepare_dag", self._prepare)
        self._after("_build_dag", self._tune_scheduler)
        self._after("execute", self._succeed)


def adopt_rules(workflow: Any, rules: Any, run: Run) -> None:
    """Takes charge of each rule in this folder that runs a script."""
    adopter = _Adopter(workflow, run)
    for name, proxy in rules._rules.items():
        rule = proxy.rule
        is_ours = rule.script and Path(rule.snakefile).resolve().parent == _RULES
        if is_ours and rule.run_func.__module__ != __name__:
            adopter.adopt(name, rule)
    adopter.install()
