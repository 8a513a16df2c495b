"""The shapes of observations and actions. They depend on the options, and never on the arena."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from .. import _native
from ._checks import in_range, is_set, known_options

Arrays: TypeAlias = dict[str, NDArray[np.float32]]
Observation: TypeAlias = Any
"""`Arrays`, or with `observation="flat"` one array."""
Flags: TypeAlias = NDArray[np.bool_]

ALL_COLUMNS: Mapping[str, tuple[str, ...]] = {
    name: tuple(columns) for name, _, columns in _native.OBSERVATION_PARTS
}
"""For each part that an observation can have, the names along its last axis."""

# A saved model refuses a dict with a key that it was not trained on, so this list never grows.
_DICT_PARTS = ("self", "players", "objects", "shots", "zones", "tiles")
# Nor does this one, since a flat observation would change its length.
_ALL_PARTS = (*_DICT_PARTS, "rules", "cooldowns", "goal", "signals", "rays", "contact")

COLUMNS: Mapping[str, tuple[str, ...]] = {name: ALL_COLUMNS[name] for name in _DICT_PARTS}
"""The same for the parts of the default observation."""

DEEDS = tuple(_native.DEEDS)
"""The names of the values of an action's `deed`."""

_SHAPES = {name: tuple(shape) for name, shape, _ in _native.OBSERVATION_PARTS}


class EncodingOptions(TypedDict, total=False):
    """What a policy sees and does. Give `PolicyBot` the same as the environment that trained it."""

    observation: Literal["dict", "flat"]
    parts: Sequence[str] | Literal["all"] | None
    continuous_actions: bool
    signals: int


class Encoding:
    """Checked options, as the native module reads them."""

    def __init__(self, options: EncodingOptions) -> None:
        kind = options.get("observation", "dict")
        if kind not in ("dict", "flat"):
            raise ValueError(f"observation is {kind!r}; give 'dict' or 'flat'")
        self.is_flat = kind == "flat"
        self.continuous_actions = is_set(options, "continuous_actions")
        self.signals = in_range("signals", options.get("signals", 0), 0, _native.MAX_SYMBOLS)
        usual = _ALL_PARTS if self.is_flat else _DICT_PARTS + ("signals",) * (self.signals > 0)
        self.parts = _checked_parts(options.get("parts"), usual)
        lengths = [math.prod(_SHAPES[name]) for name in self.parts]
        self._length = sum(lengths)
        self._columns = [
            (name, columns, (-1, *_SHAPES[name]))
            for name, columns in zip(self.parts, _end_to_end(lengths), strict=True)
        ]
        self._sizes = _native.ACTION_SIZES + [self.signals + 1] * (self.signals > 0)
        self._mask_columns = _end_to_end(self._sizes)
        scored = len(_native.CONTINUOUS_NAMES) + sum(self._sizes[3:])
        self.action_length = scored if self.continuous_actions else len(self._sizes)

    def observation_space(self) -> spaces.Space[Any]:
        if self.is_flat:
            return spaces.Box(-1, 1, (self._length,))
        return spaces.Dict([(name, spaces.Box(-1, 1, _SHAPES[name])) for name in self.parts])

    def action_space(self) -> spaces.Space[Any]:
        if self.continuous_actions:
            return spaces.Box(-1, 1, (self.action_length,))
        return spaces.MultiDiscrete(self._sizes)

    def batched(self, rows: NDArray[np.float32]) -> Observation:
        """Views of the encoder's rows, with the agents along the first axis."""
        if self.is_flat:
            return rows
        return {name: rows[:, columns].reshape(shape) for name, columns, shape in self._columns}

    def by_agent(self, rows: NDArray[np.float32]) -> list[Observation]:
        if self.is_flat:
            return list(rows)
        agents = zip(*self.batched(rows).values(), strict=False)
        return [dict(zip(self.parts, parts, strict=False)) for parts in agents]

    def sampling_masks(self, masks: Flags) -> list[tuple[NDArray[np.int8], ...]]:
        """Each row as `MultiDiscrete.sample` takes a mask."""
        numbers = masks.astype(np.int8)
        return list(zip(*(numbers[:, columns] for columns in self._mask_columns), strict=True))

    def require_masks(self) -> None:
        if self.continuous_actions:
            raise ValueError("continuous actions have no masks; leave out continuous_actions")

    def checked_actions(self, actions: ArrayLike, *rows: int) -> NDArray[np.float64]:
        """One action, or that many rows of them, as the native module reads them."""
        shape, kinds = (*rows, self.action_length), "iuf" if self.continuous_actions else "iu"
        try:
            array = np.asarray(actions)
        except ValueError:
            raise ValueError(f"the actions differ in length; {self._advice()}") from None
        if array.dtype.kind not in kinds or array.shape != shape:
            got = f"got {array.dtype} of shape {array.shape} in place of {shape}"
            raise ValueError(f"{got}; {self._advice()}")
        # A copy is aligned, as Rust needs it to be.
        return array.astype(np.float64, order="C")

    def _advice(self) -> str:
        if self.continuous_actions:
            return f"an action is {self.action_length} numbers from -1 to 1"
        if self.signals:
            return "an action is five whole numbers, [move, speed, aim, deed, signal]"
        return "an action is four whole numbers, [move, speed, aim, deed]"


def observation_space(**options: Unpack[EncodingOptions]) -> Any:
    """One agent's observation."""
    return Encoding(known_options(options, EncodingOptions)).observation_space()


def action_space(**options: Unpack[EncodingOptions]) -> Any:
    """One agent's action: by default `[move, speed, aim, deed]`."""
    return Encoding(known_options(options, EncodingOptions)).action_space()


def _end_to_end(lengths: Sequence[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(lengths, initial=0))]


def _checked_parts(parts: Sequence[str] | None, usual: Sequence[str]) -> list[str]:
    if parts is None:
        return list(usual)
    if isinstance(parts, str) and parts == "all":
        return list(_ALL_PARTS)
    fix = f"give 'all', or a list from {', '.join(_SHAPES)}"
    # A set has no order, and a flat observation needs the same one in every process.
    if not isinstance(parts, list | tuple) or not parts:
        raise ValueError(f"parts is {parts!r}; {fix}")
    for index, name in enumerate(parts):
        if name not in list(_SHAPES):
            raise ValueError(f"there is no part {name!r}; {fix}")
        if name in parts[:index]:
            raise ValueError(f"parts has {name!r} twice; remove one")
    return list(parts)
