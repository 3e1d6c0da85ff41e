"""What the benchmarks share. Importing it makes the library importable from a checkout."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "workflow"))
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the workflow's jobs


def documented_models() -> str:
    """The model file that the manual teaches users to write."""
    page = (ROOT / "docs" / "own-model.md").read_text(encoding="utf-8")
    return str(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0])


def options(description: str | None, **defaults: Any) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    for name, default in defaults.items():
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=type(default),
            default=default,
            help=f"default: {default!r}",
        )
    return parser.parse_args()


def on_all_cores(
    work: Callable[[Any], list[dict[str, Any]]], items: Iterable[Any]
) -> list[dict[str, Any]]:
    """The rows that `work` gives for each item, with a count of finished items on stderr."""
    rows = []
    # Fresh workers, as the workflow's jobs are, start with its memory setting.
    os.environ["MALLOC_TOP_PAD_"] = str(2**25)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for done, some in enumerate(pool.map(work, items), 1):
            rows += some
            print(done, end=" ", file=sys.stderr, flush=True)
    print(file=sys.stderr)
    return rows
