"""Loads and validates a config."""

import difflib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from movingdots.errors import InputError

# Jobs import this file for its names alone, and are spared the validator.
if TYPE_CHECKING:
    import jsonschema

Settings = dict[str, Any]

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
"""Where the workflow's own files are: the checkout, or the copy inside an installed wheel."""

_DATA_KEYS = ("participants", "columns", "conditions", "keep", "units")


def _read_yaml(path: Path) -> Settings:
    try:
        content = yaml.safe_load(path.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{path}: cannot be read as a config. {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: a config is lines of 'key: value'. See docs/config.md.")
    return content


def _merged(defaults: Settings, own: Mapping[str, Any]) -> Settings:
    merged = dict(defaults)
    for key, value in own.items():
        if not isinstance(defaults.get(key), dict):
            merged[key] = value
        elif value is not None:  # a heading with every line under it commented out
            merged[key] = _merged(defaults[key], value) if isinstance(value, Mapping) else value
    return merged


def _explain(error: "jsonschema.ValidationError") -> str:
    where = [str(key) for key in error.absolute_path]
    if error.validator == "additionalProperties" or "propertyNames" in error.schema_path:
        schema: Any = error.schema
        known = list(schema.get("properties") or schema["enum"])
        keys: Any = error.instance
        key = next(k for k in ([keys] if isinstance(keys, str) else keys) if k not in known)
        close = difflib.get_close_matches(key.lower(), known, n=1)
        remedy = f"Did you mean {close[0]!r}?" if close else f"The keys are {', '.join(known)}."
        return f"The config has an unknown key {'.'.join([*where, key])!r}. {remedy}"
    hint = error.schema.get("description", "") if isinstance(error.schema, dict) else ""
    problem = (
        f"{error.instance!r} is not allowed" if error.validator == "pattern" else error.message
    )
    return f"The config's {'.'.join(where)!r} is wrong: {problem}. {hint}".strip()


def _keep_real_and_simulated_apart(settings: Settings, defaults: Settings) -> None:
    if settings["trials"] is None:
        if stray := [key for key in _DATA_KEYS if settings[key] != defaults[key]]:
            raise InputError(
                f"The config sets {stray[0]!r} but not 'trials', so it would analyse simulated "
                "data. Set 'trials' to your file."
            )
    elif settings["cohort"].casefold() == defaults["cohort"].casefold() == "simulated":
        raise InputError(
            "The config sets 'trials', but its cohort is still 'simulated'. "
            "Give yours a name, as in cohort: my_lab."
        )


def load_settings(config: Mapping[str, Any] | Path | str | None = None) -> Settings:
    """A config, or a config file, merged into the defaults and checked."""
    import jsonschema

    own = _read_yaml(Path(config)) if isinstance(config, Path | str) else config or {}
    defaults = _read_yaml(ROOT / "config.yaml")
    # JSON has only text for keys, so a label such as 0.06 need not be quoted.
    settings: Settings = json.loads(json.dumps(_merged(defaults, own), default=str))
    if type(settings["cohort"]) is int:
        settings["cohort"] = str(settings["cohort"])
    schema = _read_yaml(ROOT / "workflow/schemas/config.schema.yaml")
    for error in jsonschema.Draft202012Validator(schema).iter_errors(settings):
        raise InputError(_explain(error))
    _keep_real_and_simulated_apart(settings, defaults)
    frequent = settings["design"]["frequent_directions"]
    wrapped = {round(180.0 - (180 - direction) % 360, 2) for direction in frequent}
    settings["design"]["frequent_directions"] = sorted(wrapped)
    return settings
