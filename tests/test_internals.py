"""What is private to Snakemake stays in two files, and the installed Snakemake still has it."""

import inspect
import re
import tomllib

from snakemake import __version__
from snakemake.api import Workflow

import internals
import submissions
from helpers import ROOT


def test_no_other_file_reaches_into_snakemake():
    sources = [ROOT / "Snakefile", *ROOT.glob("workflow/**/*.smk"), *ROOT.glob("workflow/**/*.py")]
    reach = r"^\s*(?:from|import) snakemake(?!\.utils )|\bworkflow\.(?!current_basedir)[a-z_]"
    found = {path.name for path in sources if re.search(reach, path.read_text(), re.MULTILINE)}
    assert found == {"internals.py", "submissions.py"}


def test_snakemake_has_each_name_that_is_read_or_replaced():
    """Setting a name that it has dropped would fail in silence."""
    from snakemake.dag import DAG  # these import only after snakemake.api
    from snakemake.jobs import Reason

    ours = inspect.getsource(internals) + inspect.getsource(submissions)
    for variable, kind in [("dag", DAG), ("workflow", Workflow), ("reason", Reason)]:
        names = set(re.findall(rf"\b{variable}\.(\w+)", ours))
        names |= set(re.findall(r'_after\("(\w+)"', ours)) if kind is Workflow else set()
        theirs = inspect.getsource(kind)
        assert names
        assert not {n for n in names if not hasattr(kind, n) and not re.search(rf"\b{n}\b", theirs)}


def test_a_rule_is_handed_its_conda_environment_where_we_look_for_it():
    from snakemake.executors.local import run_wrapper

    call = re.search(r"\brun\(([^)]*)\)", inspect.getsource(run_wrapper))
    arguments = [name.strip() for name in call[1].split(",")]
    assert arguments[:4] == ["input", "output", "params", "wildcards"]
    assert arguments[internals._CONDA_ARGUMENT] == "conda_env"


def test_the_next_major_version_is_kept_out():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    [snakemake] = [need for need in needs if need.startswith("snakemake")]
    assert snakemake.endswith(f",<{int(__version__.split('.')[0]) + 1}")
