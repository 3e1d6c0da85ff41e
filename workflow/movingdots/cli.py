"""The `movingdots` command."""

import argparse
import os
import signal
import sys
from pathlib import Path

from movingdots import __version__
from movingdots.config import ROOT
from movingdots.errors import InputError

_CONFIG = "cohort.yaml"
_EXAMPLE_PEOPLE = 8


def _init(folder: Path) -> None:
    from movingdots.config import load_settings
    from movingdots.simulation.cohort import simulate_cohort

    settings = load_settings({"simulation": {"participants": _EXAMPLE_PEOPLE}})
    example = simulate_cohort(settings["simulation"], settings["seed"])
    files = {
        folder / _CONFIG: (ROOT / "resources" / _CONFIG).read_text(encoding="utf-8"),
        folder / "example" / "trials.csv": example.trials.to_csv(index=False),
        folder / "example" / "participants.csv": example.participants.to_csv(index=False),
    }
    if existing := [path for path in files if path.exists()]:
        raise InputError(
            f"{existing[0]} already exists, and nothing was written. Use another folder."
        )
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        print(f"Wrote {path}")
    print(
        f"The example tables are simulated. Edit {_CONFIG}, then in {folder.resolve()} "
        "use 'movingdots check' and 'movingdots run'."
    )


def _check(config: Path) -> None:
    from movingdots.config import load_settings
    from movingdots.pipeline.study import load_study

    settings = load_settings(config)
    if settings["trials"] is None:
        raise InputError(
            f"{config} sets no 'trials', so there are no files to check: "
            "a run would simulate a cohort."
        )
    study = load_study(settings)
    print(study.plan.describe())
    for sitting in study.exclusion[~study.exclusion["included"]].to_dict("records"):
        name = ", visit ".join(sitting[key] for key in study.plan.keys)
        print(f"Excluded: {name}: {sitting['reason']}.")


def _run(arguments: list[str]) -> None:
    def given(*options: str) -> bool:
        return any(argument.startswith(options) for argument in arguments)

    config = []
    if (
        arguments
        and arguments[0].endswith((".yaml", ".yml", ".json"))
        and not arguments[0].startswith("results/")
    ):
        config, arguments = [arguments[0]], arguments[1:]
    elif not given("--configfile", "--help", "-h"):
        config = [_CONFIG]
    for path in config:
        from movingdots.config import load_settings

        load_settings(path)  # so that a fault in it is one line, not Snakemake's traceback
    command = [sys.executable, "-m", "snakemake", *(["--configfile", *config] if config else [])]
    command += ["--snakefile", str(ROOT / "Snakefile")]
    if "--slurm" in arguments:
        arguments.remove("--slurm")
        command += ["--profile", str(ROOT / "profiles" / "slurm")]
    elif not given("--cores", "-c", "--jobs", "-j", "--profile"):
        command += ["--cores", "all"]
    os.execv(sys.executable, command + arguments)


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # ends quietly when piped into head
    parser = argparse.ArgumentParser(
        prog="movingdots", description="Fits observer models to reports of angles."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    init = commands.add_parser("init", help="write a commented config and simulated example tables")
    init.add_argument("folder", nargs="?", type=Path, default=Path())
    check = commands.add_parser(
        "check", help="validate a cohort, and say what will run and what will not"
    )
    check.add_argument("config", nargs="?", type=Path, default=Path(_CONFIG))
    commands.add_parser(
        "run", help=f"run [CONFIG, or {_CONFIG}] [--slurm] [any of Snakemake's arguments]"
    )
    try:
        # Everything after `run` is Snakemake's, and argparse would reorder it.
        if sys.argv[1:2] == ["run"]:
            _run(sys.argv[2:])
        chosen = parser.parse_args()
        _init(chosen.folder) if chosen.command == "init" else _check(chosen.config)
    except InputError as error:
        sys.exit(f"Error: {error}")
