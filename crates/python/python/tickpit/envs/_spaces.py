"""The shapes of observations and actions. They are the same for every arena."""

import math
from collections.abc import Mapping
from itertools import accumulate
from typing import TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from .. import _native

Arrays: TypeAlias = dict[str, NDArray[np.float32]]

COLUMNS: Mapping[str, tuple[str, ...]] = {
    name: tuple(columns) for name, _, columns in _native.OBSERVATION_PARTS
}
"""For each part of an observation, the names along its last axis."""

DEEDS = tuple(_native.DEEDS)
"""The names of the values of an action's last number."""

_SHAPES = {name: tuple(shape) for name, shape, _ in _native.OBSERVATION_PARTS}
_ENDS = accumulate(math.prod(shape) for shape in _SHAPES.values())
_PARTS = [
    (name, slice(end - math.prod(shape), end), (-1, *shape))
    for (name, shape), end in zip(_SHAPES.items(), _ENDS, strict=True)
]


def observation_space() -> spaces.Dict:
    """One agent's observation."""
    return spaces.Dict([(name, spaces.Box(-1, 1, shape)) for name, shape in _SHAPES.items()])


def action_space() -> spaces.MultiDiscrete:
    """One agent's action: `[move, speed, aim, deed]`."""
    return spaces.MultiDiscrete(_native.ACTION_SIZES)


def by_part(rows: NDArray[np.float32]) -> Arrays:
    """Views of the encoder's rows, each with the agents along its first axis."""
    return {name: rows[:, columns].reshape(shape) for name, columns, shape in _PARTS}


def by_agent(rows: NDArray[np.float32]) -> list[Arrays]:
    parts = by_part(rows).items()
    return [{name: part[agent] for name, part in parts} for agent in range(len(rows))]


def whole_numbers(actions: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.int64]:
    fix = "an action is four whole numbers, [move, speed, aim, deed]"
    try:
        array = np.asarray(actions)
    except ValueError:
        raise ValueError(f"the actions differ in length; {fix}") from None
    if array.dtype.kind not in "iu" or array.shape != shape:
        raise ValueError(f"got {array.dtype} of shape {array.shape} in place of {shape}; {fix}")
    # A copy is aligned, as Rust needs it to be.
    return array.astype(np.int64)
