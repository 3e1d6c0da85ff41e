"""Settings that note which of them are read, so that no rule has to list what it depends on."""

from collections.abc import Iterator, Mapping
from typing import Any


class WatchedSettings(Mapping[str, Any]):
    """Not a dict, since copying one would bypass the watch. `dict(settings)` reads them all."""

    def __init__(self, settings: Mapping[str, Any], read: set[tuple[str, ...]]) -> None:
        self._settings, self._read = settings, read

    def __getitem__(self, key: str) -> Any:
        self._read.add((key,))
        return self._settings[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._settings)

    def __len__(self) -> int:
        return len(self._settings)

    def __or__(self, changes: Mapping[str, Any]) -> WatchedSettings:
        return WatchedSettings({**self._settings, **changes}, self._read)

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return dict, (dict(self),)
