"""Loads and validates a config."""

import difflib
import json
import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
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

_DATA_KEYS = (
    *("participants", "columns", "conditions", "answers", "keep", "table", "lists", "missing"),
    *("units", "estimates"),
)
_NULL = ("", "~", "null")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class _TextLoader(yaml.SafeLoader):
    """Leaves each value as it was typed, where YAML would make 8 of 010 and false of no."""

    yaml_implicit_resolvers = {"<": yaml.SafeLoader.yaml_implicit_resolvers["<"]}  # noqa: RUF012

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        lines: dict[str, int] = {}
        for key, _ in node.value:
            if str(key.value) in lines:
                raise InputError(
                    f"the key {key.value!r} is given twice, on lines {lines[key.value]} and "
                    f"{key.start_mark.line + 1}. Put all its settings under one."
                )
            lines[str(key.value)] = key.start_mark.line + 1
        return node


def _read_yaml(path: Path) -> Settings:
    try:
        text = path.read_bytes()
        # JSON is YAML, but for the tabs that may indent it.
        content = yaml.load(text.expandtabs() if path.suffix == ".json" else text, _TextLoader)
    except (OSError, yaml.YAMLError, InputError) as error:
        raise InputError(f"{path}: cannot be read as a config: {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: a config is lines of 'key: value'. See docs/config.md.")
    return content


@cache
def _schema() -> Settings:
    return yaml.safe_load((ROOT / "workflow/schemas/config.schema.yaml").read_bytes())


def _as_typed(value: Any) -> str:
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)


def _coerced(value: Any, schema: Settings) -> Any:
    """Text, or a Python value, as the type that the schema asks for. A misfit stays as it is."""
    if "$ref" in schema:
        schema = _schema()["$defs"][schema["$ref"].rpartition("/")[2]] | schema
    kinds = schema.get("type", "string")
    kinds = [kinds] if isinstance(kinds, str) else kinds
    if isinstance(value, Mapping):
        others = schema.get("additionalProperties") or {}
        return {
            _as_typed(key): _coerced(each, schema.get("properties", {}).get(key, others))
            for key, each in value.items()
        }
    if isinstance(value, Collection) and not isinstance(value, str):
        return [_coerced(each, schema.get("items", {})) for each in value]
    text = _as_typed(value)
    if text.casefold() in _NULL and {"null", "object"} & set(kinds):
        return None
    if "boolean" in kinds:
        return _BOOLEANS.get(text.casefold(), text)
    if {"integer", "number"} & set(kinds):
        with suppress(ValueError):
            return int(text)
        with suppress(ValueError):
            if math.isfinite(number := float(text)):
                return int(number) if "integer" in kinds and number.is_integer() else number
    if "array" in kinds and "string" not in kinds and text.casefold() not in _NULL:
        return _coerced([value], schema)
    return text


def _merged(defaults: Settings, own: Mapping[str, Any]) -> Settings:
    merged = dict(defaults)
    for key, value in own.items():
        if not isinstance(defaults.get(key), dict):
            merged[key] = value
        elif value is not None:  # a heading with every line under it commented out
            merged[key] = _merged(defaults[key], value) if isinstance(value, Mapping) else value
    return merged


def _explain(error: jsonschema.ValidationError) -> str:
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


def load_settings(*configs: Mapping[str, Any] | Path | str | None) -> Settings:
    """Config files and mappings, merged in order into the defaults and checked.

    A number may be given as text, and a label as a number: the schema says which is meant.
    """
    import jsonschema

    settings = defaults = _coerced(_read_yaml(ROOT / "config.yaml"), _schema())
    for config in filter(None, configs):
        own = _read_yaml(Path(config)) if isinstance(config, Path | str) else config
        settings = _merged(settings, _coerced(own, _schema()))
    for error in jsonschema.Draft202012Validator(_schema()).iter_errors(settings):
        raise InputError(_explain(error))
    _keep_real_and_simulated_apart(settings, defaults)
    design = settings["design"]
    period = design["period"]
    design["frequent_directions"] = sorted(
        {round(period / 2 - (period / 2 - d) % period, 2) for d in design["frequent_directions"]}
    )
    return settings
