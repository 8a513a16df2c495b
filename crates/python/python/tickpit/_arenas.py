"""An arena as a caller names it: a bundled one, a file, or a dict with an arena file's keys."""

import json
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

from . import _native

ArenaLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]


def find_arena(arena: ArenaLike, overrides: Mapping[str, Any] | None) -> _native.ArenaSource:
    overrides_json = _as_json("overrides", overrides) if overrides else None
    if isinstance(arena, Mapping):
        return _native.ArenaSource.from_json(_as_json("arena", arena), overrides_json)
    return _native.ArenaSource.find(os.fspath(arena), overrides_json)


def _as_json(argument: str, keys: Mapping[str, Any]) -> str:
    def plain(value: object) -> object:
        if isinstance(value, Mapping):
            return dict(value)
        # A generated arena often holds NumPy's numbers and arrays.
        if hasattr(value, "tolist"):
            return value.tolist()
        raise TypeError(f"{argument} holds {value!r}; use only text, numbers, lists and dicts")

    return json.dumps(keys, default=plain, sort_keys=True)
