"""Checks on the arguments that the environments and `PolicyBot` take."""

import operator
from collections.abc import Mapping
from typing import TypeVar

import numpy as np

_Options = TypeVar("_Options", bound=Mapping[str, object])

# The longest that a `move` lasts: 30 s.
MAX_STEPS_PER_ACTION = 600
MAX_SEED = 2**64 - 1


def known_options(options: _Options, kind: type) -> _Options:
    """`kind` is the `TypedDict` that lists them."""
    if unknown := sorted(options.keys() - kind.__annotations__.keys()):
        known = ", ".join(kind.__annotations__)
        raise TypeError(f"there is no option `{unknown[0]}`; the options are {known}")
    return options


def is_set(options: Mapping[str, object], name: str, default: bool = False) -> bool:
    value = options.get(name, default)
    # The text "false" would count as true.
    if not isinstance(value, int | np.bool_ | None):
        raise TypeError(f"{name} is {value!r}; give True or False")
    return bool(value)


def checked_steps(steps: int | None) -> int | None:
    return None if steps is None else in_range("steps_per_action", steps, 1, MAX_STEPS_PER_ACTION)


def in_range(name: str, value: int, least: int, most: int) -> int:
    if not hasattr(value, "__index__") or not least <= value <= most:
        raise ValueError(f"{name} is {value!r}; give a whole number from {least} to {most}")
    return operator.index(value)
