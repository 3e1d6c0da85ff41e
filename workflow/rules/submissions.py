"""Which jobs go to a cluster together, as the profile's `groups` and `group-components` ask.

It replaces Snakemake's own grouping, and so reaches beyond its documented interface. That one
costs the cube of a group's size. It also forms groups anew after a checkpoint, with jobs that it
has grouped before, so that some are run twice and others never.
"""

from collections import defaultdict
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from itertools import batched, chain
from typing import Any

from snakemake.jobs import GroupJob

from console import refuse


class Submissions:
    def __init__(self, workflow: Any) -> None:
        self._workflow, self._dag = workflow, workflow.dag
        self._update_ungrouped = workflow.dag.update_ready
        self._awaited: dict[Any, set[Any]] = {}
        """For each group that was last formed, the jobs outside it that must finish first."""

    def install(self) -> None:
        dag = self._dag
        dag.update_groups, dag.update_ready = self._form, self._update_ready

    def _chains(self, jobs: Iterable[Any]) -> list[set[Any]]:
        """The sets of these jobs that need each other, so that one person's stay together."""
        dag, chains = self._dag, []
        order = sorted(jobs, key=lambda job: list(map(str, job.output)))
        left = set(order)
        for first in order:
            if first not in left:
                continue
            left.remove(first)
            linked = [first]
            for job in linked:
                linked += (near := left & {*dag._dependencies[job], *dag.depending[job]})
                left -= near
            chains.append(set(linked))
        return chains

    def _form(self) -> None:
        """Groups that have been sent stay as they are."""
        workflow, dag = self._workflow, self._dag
        dag._ready_jobs -= self._awaited.keys() - dag._running
        dag._group = {job: each for each in dag._running if each.is_group() for job in each}
        due, by_name, formed = set(dag.needrun_jobs()), defaultdict(list), []
        for job in due - dag._group.keys():
            if job.group is not None:
                by_name[job.group].append(job)
        for name, jobs in by_name.items():
            size = workflow.group_settings.group_components.get(
                workflow.parent_groupids.get(name, name), 1
            )
            for chains in batched(self._chains(jobs), size, strict=False):
                formed.append(GroupJob(name, frozenset(chain(*chains)), workflow.global_resources))
                formed[-1].finalize()
        dag._group |= {job: group for group in formed for job in group}
        self._awaited = {group: self._needed_by(group) & due for group in formed}
        self._refuse_deadlock(due)

    def _needed_by(self, jobs: Iterable[Any]) -> set[Any]:
        return {each for job in jobs for each in self._dag._dependencies[job]}.difference(jobs)

    def _refuse_deadlock(self, due: set[Any]) -> None:
        dag = self._dag
        needs = self._awaited | {job: self._needed_by([job]) for job in due - dag._group.keys()}
        order = {unit: {dag._group.get(job, job) for job in jobs} for unit, jobs in needs.items()}
        try:
            TopologicalSorter(order).prepare()
        except CycleError as error:
            names = sorted({unit.groupid for unit in error.args[1] if unit.is_group()})
            refuse(
                f"Jobs of the group {' and '.join(names)} would wait for each other. "
                "In the profile's 'groups', give each stage a group of its own."
            )

    def _update_ready(self, jobs: Iterable[Any] | None = None) -> bool:
        """Of these jobs, or else of all. Returns whether any became ready."""
        dag = self._dag
        due = set(dag.needrun_jobs() if jobs is None else jobs)
        unsent = self._awaited.keys() - dag._running
        ready = {
            group
            for group in unsent.intersection(map(dag._group.get, due))
            if self._awaited[group] <= dag._finished and dag._finished.isdisjoint(group)
        }
        dag._ready_jobs |= ready
        return self._update_ungrouped([job for job in due if job not in dag._group]) or bool(ready)
