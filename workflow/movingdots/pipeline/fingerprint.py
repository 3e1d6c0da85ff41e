"""Hashes of what Snakemake does not watch, to be passed to a rule as a parameter.

Snakemake notices neither a change in a module that a script imports, nor new data in
a file that carries an old date.
"""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
LIBRARIES = ("numpy", "scipy", "nlopt", "pandas", "matplotlib", "jinja2")


def _digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(each).digest() for each in contents)).hexdigest()[
        :16
    ]


def of_data(paths: Iterable[Path]) -> str:
    """Covers the paths too, because they may hold the participants' ids."""
    return _digest(part for path in paths for part in (bytes(path), path.read_bytes()))


@cache
def version(library: str) -> str:
    """Empty if it is absent here, as when the jobs run in a conda environment."""
    return next((found.version for found in metadata.distributions(name=library)), "")


@cache
def _imports(path: Path) -> frozenset[str]:
    names = set()
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    # Importing a.b.c runs a and a.b too.
    return frozenset(name.rsplit(".", n)[0] for name in names for n in range(name.count(".") + 1))


@cache
def _source(module: str, folder: Path) -> Path | None:
    stem = (_PACKAGE.parent if module.startswith(_PACKAGE.name) else folder) / module.replace(
        ".", "/"
    )
    return next(
        (path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()), None
    )


@cache
def of_code(*entry_points: Path) -> str:
    """Covers these files, our modules that they import, and those libraries' versions."""
    files, modules = list(entry_points), set()
    for path in files:
        for module in sorted(_imports(path) if path.suffix == ".py" else ()):
            modules.add(module)
            if (source := _source(module, entry_points[0].parent)) and source not in files:
                files.append(source)
    versions = [f"{name} {version(name)}" for name in LIBRARIES if name in modules]
    return ", ".join([_digest(map(Path.read_bytes, files)), *versions])
