"""The native batch as all three environments use it: seeds, results, pictures and replays."""

import os
import secrets
import warnings
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from .. import _native
from ..results import MatchResult
from ._settings import Settings, in_range

_STEPS_PER_SECOND = 20
_SEEDS = 2**64


class Episodes:
    def __init__(self, settings: Settings, count: int = 1, threads: int = 1) -> None:
        self._batch = _native.Batch(settings, threads)
        self._count = count
        self._render_mode = settings.render_mode
        self.step = self._batch.step
        self.agents = self._batch.agents
        self.steps_per_action = self._batch.steps_per_action
        self.metadata: dict[str, Any] = {
            "render_modes": ["rgb_array"],
            "render_fps": _STEPS_PER_SECOND / self.steps_per_action,
        }

    def reset(self, seed: int | None) -> NDArray[np.float32]:
        if seed is None and (following := self._batch.next_seeds()):
            return self._batch.reset(following)
        if seed is None:
            seed = (
                secrets.randbits(53) if self._batch.arena_seed is None else self._batch.arena_seed
            )
        first = in_range("seed", seed, 0, _SEEDS - 1)
        return self._batch.reset([(first + index) % _SEEDS for index in range(self._count)])

    def result(self, index: int = 0) -> MatchResult | None:
        text = self._batch.result_json(self._checked(index))
        return None if text is None else msgspec.json.decode(text, type=MatchResult)

    def render(self, index: int = 0) -> NDArray[np.uint8] | None:
        if self._render_mode is None:
            warnings.warn("nothing is drawn; give render_mode='rgb_array'", stacklevel=3)
            return None
        return self._batch.render(index)

    def save_replay(self, path: str | os.PathLike[str], index: int = 0) -> None:
        Path(path).write_bytes(self._batch.replay(self._checked(index)))

    def _checked(self, index: int) -> int:
        return in_range("index", index, 0, self._count - 1)
