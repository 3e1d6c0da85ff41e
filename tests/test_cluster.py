"""What the SLURM profile would submit. tests/slurm.sh submits it to a real one."""

import re
from collections import Counter

import pytest
import yaml

from helpers import ROOT, snakemake

PROFILE = ROOT / "profiles" / "slurm"
CONFIG = {"cross_validation": {"folds": 2}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With a cohort that has been read, and is too large for one submission of fits."""
    folder = tmp_path_factory.mktemp("cluster")
    snakemake(folder, CONFIG, "results/simulated/work/plan.json")
    return folder


def plan_of(folder, *arguments, **options):
    return snakemake(folder, CONFIG, *arguments, "--dry-run", "--profile", PROFILE, **options)


@pytest.fixture(scope="module")
def printed(folder):
    return plan_of(folder)


def test_each_job_is_submitted_once(printed):
    listed = Counter(re.findall(r"^ *jobid: (\d+)$", printed, re.MULTILINE))
    assert len(listed) == int(re.findall(r"^total +(\d+)$", printed, re.MULTILINE)[-1])
    assert set(listed.values()) == {1}


def test_no_job_is_submitted_before_what_it_needs(printed):
    made, needed = {}, []
    for turn, submission in enumerate(re.split(r"^\[.*?\]", printed, flags=re.MULTILINE)):
        for kind, paths in re.findall(r"^ *(input|output): (.*)$", submission, re.MULTILINE):
            if kind == "output":
                made |= dict.fromkeys(paths.split(", "), turn)
            else:
                needed += [(path, turn) for path in paths.split(", ")]
    waits = [turn - made[path] for path, turn in needed if path in made]
    assert min(waits) == 0 < max(waits)


def test_each_stage_takes_as_few_submissions_as_the_profile_allows(printed):
    submissions = Counter(re.findall(r"Group job (\w+)", printed))
    assert [submissions[name] for name in ("fits", "folds", "figures")] == [2, 5, 1]
    assert [submissions[f"pooling_{number}"] for number in range(3)] == [1, 1, 1]


def test_groups_that_would_wait_for_each_other_are_refused(folder):
    groups = ["--groups", "pooling_sample=rounds", "--group-components", "rounds=99"]
    target = "results/simulated/tables/pooled.csv"
    assert "rounds would wait for each other" in plan_of(folder, target, *groups, succeeds=False)


def test_the_profile_batches_every_rule_with_many_jobs():
    profile = yaml.safe_load((PROFILE / "profile.yaml").read_text())
    rules = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
    assert {*profile["groups"], *profile["set-resources"]} <= set(
        re.findall(r"(?:rule|checkpoint) (\w+):", rules)
    )
    for_each = re.split(r"\brule (\w+):", rules)[1:]
    many = {
        name
        for name, body in zip(for_each[::2], for_each[1::2], strict=True)
        if re.search(r"output:\s+\w+=.*\{\{(sitting|first|batch)\}\}", body)
    }
    assert "fit" in many
    assert many <= set(profile["groups"])
