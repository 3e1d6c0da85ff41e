"""Digests of files and of code, by content."""

import ast
import hashlib
import os
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
LIBRARIES = (
    *("numpy", "scipy", "pandas", "formulaic", "arviz_stats"),
    *("matplotlib", "seaborn", "jinja2"),
)


def of_bytes(*contents: bytes) -> str:
    parts = b"".join(hashlib.sha256(content).digest() for content in contents)
    return hashlib.sha256(parts).hexdigest()[:16]


@cache
def _of_file(path: str, *_state: int) -> str:
    return of_bytes(Path(path).read_bytes())


def of_path(path: str | Path) -> str | None:
    """Of a file, or of all that a folder holds. None if there is neither."""
    try:
        state = Path(path).stat()
        return _of_file(str(path), state.st_ino, state.st_size, state.st_ctime_ns)
    except IsADirectoryError:
        # File managers leave hidden files wherever they look.
        inside = sorted(each for each in Path(path).iterdir() if not each.name.startswith("."))
        return of_bytes(*(os.fsencode(f"{each.name} {of_path(each)}") for each in inside))
    except FileNotFoundError, NotADirectoryError:
        return None


@cache
def version(library: str) -> str:
    """Empty if it is not installed."""
    return next((found.version for found in metadata.distributions(name=library)), "")


def _import_statements(nodes: Iterable[ast.AST]) -> Iterator[ast.Import | ast.ImportFrom]:
    """At any depth, but for those that only a type checker follows."""
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield node
        elif isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING":
            yield from _import_statements(node.orelse)
        elif not isinstance(node, ast.expr):
            yield from _import_statements(ast.iter_child_nodes(node))


@cache
def _source(path: Path) -> tuple[bytes, list[tuple[int, str]]]:
    """A file's text, and what it imports, each with the number of its leading dots."""
    text, imports = path.read_bytes(), []
    try:
        statements = ast.parse(text).body
    except SyntaxError, ValueError:
        statements = []  # whoever runs it will say where
    for node in _import_statements(statements):
        for alias in node.names:
            if isinstance(node, ast.Import):
                imports.append((0, alias.name))
            else:
                imports.append((node.level, f"{node.module or ''}.{alias.name}".lstrip(".")))
    return text, imports


@cache
def _files_run_by(module: str, folder: Path) -> list[Path]:
    """Importing a.b.c runs a and a.b too."""
    files = []
    for part in module.split("."):
        folder /= part
        files += [path for path in (folder / "__init__.py", Path(f"{folder}.py")) if path.is_file()]
    return files


@cache
def of_code(entry_point: Path, ours: bool = True) -> tuple[str, tuple[str, ...]]:
    """Covers a file and the modules that it imports from beside it, or from this library.

    Also returns which of `LIBRARIES` those import. For a user's file, which is not `ours`,
    this library is left to the script that loads it.
    """
    files, packages = {entry_point: None}, set()
    for path in (queue := [entry_point]):
        for dots, module in _source(path)[1]:
            packages.add(package := module.partition(".")[0])
            if dots:
                folder = path.absolute().parents[dots - 1]
                found = _files_run_by("__init__", folder) + _files_run_by(module, folder)
            elif package == _PACKAGE.name:
                found = _files_run_by(module, _PACKAGE.parent) if ours else []
            else:
                found = _files_run_by(module, entry_point.parent)
            queue += [each for each in found if each not in files]
            files |= dict.fromkeys(found)
    digest = of_bytes(*(_source(path)[0] for path in files))
    return digest, tuple(name for name in LIBRARIES if name in packages)
