"""What counts as a change, without running the workflow."""

import pytest

from helpers import ROOT
from movingdots.errors import InputError
from movingdots.pipeline import fingerprint, results_folder
from movingdots.pipeline.provenance import Provenance, Recipe

SCRIPT = ROOT / "workflow/scripts/worker.py"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    ("edited", "matters"),
    [
        ("main.py", True),
        ("beside.py", True),
        ("late.py", True),
        ("package/__init__.py", True),
        ("package/sibling.py", True),
        ("package/inner/deep.py", True),
        ("package/uncle.py", True),
        ("package/unused.py", False),
        ("hints.py", False),
    ],
)
def test_code_is_all_that_a_file_imports_in_any_way(tmp_path, edited, matters):
    files = {
        "main.py": "import beside\nfrom package.first import x\ndef f():\n    import late\n"
        "if TYPE_CHECKING:\n    import hints\n",
        "package/first.py": "from . import sibling\nfrom .inner.deep import x\n",
        "package/inner/deep.py": "from ..uncle import *\n",
        **dict.fromkeys(["beside.py", "late.py", "hints.py"], ""),
        **{f"package/{name}.py": "" for name in ("__init__", "sibling", "uncle", "unused")},
    }
    write(tmp_path / "before", files)
    write(tmp_path / "after", files | {edited: files[edited] + "x = 1\n"})
    before, after = (fingerprint.of_code(tmp_path / f"{v}/main.py") for v in ("before", "after"))
    assert (before != after) == matters


def recorded(folder, name, settings, read, inputs=()):
    """Does a job that writes tables/<name>.csv."""
    write(folder, {f"tables/{name}.csv": name})
    recipe = Recipe(name, SCRIPT, {}, list(map(str, inputs)), [f"{folder}/tables/{name}.csv"])
    provenance = Provenance(folder, settings)
    provenance.write(recipe, provenance.ingredients(recipe), read)
    return recipe


@pytest.mark.parametrize(
    ("entry", "matters"),
    [("a", True), ("a_16", True), ("a_22.5[x.y]", True), ("alpha", False), ("a_b", False)],
)
def test_a_parameter_is_touched_by_its_own_entries_alone(tmp_path, entry, matters):
    recipe = recorded(tmp_path, "fit", {"parameters": {}}, [("parameters", "a")])
    change = Provenance(tmp_path, {"parameters": {entry: {"fixed": 0}}}).change(recipe)
    assert change == ("settings" if matters else None)


def test_stale_outputs_go_with_all_that_follows_from_them(tmp_path):
    settings = {"planning": 1, "seed": 1}
    recorded(tmp_path, "batch", settings, [("planning",)])
    recorded(tmp_path, "power", settings, [], [tmp_path / "tables/batch.csv"])
    recorded(tmp_path, "edited", settings, [("planning",)])
    recorded(tmp_path, "other", settings, [("seed",)])
    write(tmp_path, {"tables/edited.csv": "by hand"})
    assert Provenance(tmp_path, settings).discard_stale(set()) == []
    Provenance(tmp_path, settings | {"planning": 2}).discard_stale(set())
    assert {path.stem for path in tmp_path.glob("tables/*")} == {"edited", "other"}


def test_a_stale_record_does_not_take_what_another_job_has_written_since(tmp_path):
    write(tmp_path, {"tables/same.csv": "same", "tables/old.csv": "old"})
    Provenance(tmp_path, {}).write_unknown(tmp_path.glob("tables/*"))
    recorded(tmp_path, "same", {}, [])
    assert Provenance(tmp_path, {}).discard_stale({"same"}) == [tmp_path / "tables/old.csv"]


def test_an_input_is_refused_wherever_a_run_writes_and_nowhere_else(tmp_path):
    folder = tmp_path / "results"
    write(folder, {"tables/measures.csv": "", "data/trials.csv": "", "trials.csv": ""})
    (tmp_path / "link.csv").symlink_to(folder / "tables/measures.csv")
    (folder / "tables/fits.csv").symlink_to(folder / "trials.csv")
    for name in ("link.csv", "results/tables/fits.csv", "results/data/../tables/measures.csv"):
        with pytest.raises(InputError, match="lies among the results"):
            results_folder.check_inputs(folder, [tmp_path / name])
    results_folder.check_inputs(folder, [folder / "data/trials.csv", folder / "trials.csv"])
