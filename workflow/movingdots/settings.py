"""The type of a validated config, apart from the heavier code that validates one."""

from typing import Any

Settings = dict[str, Any]
