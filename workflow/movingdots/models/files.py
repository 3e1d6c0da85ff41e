"""Loads the models that a user's Python file defines."""

import sys
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from movingdots.errors import InputError
from movingdots.models.definition import Model
from movingdots.models.own import blaming_the_user


def _lies_beside(module: str, folder: Path) -> bool:
    top = module.partition(".")[0]
    file = getattr(sys.modules[module], "__file__", None) or ""
    return file == f"{folder / top}.py" or Path(file).is_relative_to(folder / top)


def models_in(name: str) -> list[Model]:
    """Runs the file anew, and the modules beside it, so that no edit is missed."""
    path = Path(name).expanduser()
    if not path.is_file():
        raise InputError(
            f"{name}: no such file. Set 'model_files' in the config to Python files, relative to "
            "the working directory."
        )
    folder, module = path.resolve().parent, ModuleType(f"model file {path}")
    module.__file__ = str(path.resolve())
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.modules[module.__name__] = module  # where a dataclass looks for it
    sys.path.insert(0, str(folder))
    # Cached bytecode is checked only by date and size, which a quick edit can leave alone.
    sys.dont_write_bytecode = True
    try:
        with blaming_the_user("A model file is wrong"):
            exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        sys.path.remove(str(folder))
        for each in [new for new in set(sys.modules) - before if _lies_beside(new, folder)]:
            del sys.modules[each]
    # Last on the path, it serves an import inside a function and hides no library.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    found = {id(each): each for each in vars(module).values() if isinstance(each, Model)}
    if not found:
        raise InputError(
            f"{name}: defines no model. Put @md.model(...) or @md.bayesian_observer(...) above "
            "a function at its top level."
        )
    return [replace(each, source=path) for each in found.values()]
