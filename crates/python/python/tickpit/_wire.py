"""How the protocol's JSON maps to classes: camelCase there, snake_case here."""

from typing import Any

import msgspec


class Wire(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    """Unknown fields are ignored, and names from open sets stay `str`: later servers add both."""


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's numbers
        return value.tolist()
    raise TypeError(f"{value!r} cannot go in a command; use numbers, text and tickpit's classes")


encode = msgspec.json.Encoder(enc_hook=_plain).encode
