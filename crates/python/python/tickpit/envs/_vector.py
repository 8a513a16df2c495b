"""Many copies of an arena as one Gymnasium vector environment."""

import os
from typing import Any, Unpack

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ..results import MatchResult
from . import _spaces
from ._episodes import Episodes
from ._settings import ArenaName, Options, Settings, in_range
from ._spaces import Arrays

# Rust ends the process when it runs out of memory, so a slip of the finger is stopped here.
_MAX_ROWS = 65536
_MAX_THREADS = 1024

Flags = NDArray[np.bool_]


class VectorArena(VectorEnv[Arrays, ArrayLike, NDArray[Any]]):
    """Steps `num_arenas` matches in Rust, with the GIL released.

    Each agent of each arena is a row: row `i` is `agents[i % len(agents)]` in arena
    `i // len(agents)`. An arena resets in the step after its last agent is done.
    `info["active"]` is false for the rows that took no step: those, and agents that are done.
    """

    def __init__(
        self, arena: ArenaName, num_arenas: int, *, threads: int = 1, **options: Unpack[Options]
    ) -> None:
        settings = Settings(arena, options)
        self.num_arenas = in_range("num_arenas", num_arenas, 1, _MAX_ROWS)
        threads = in_range("threads", threads, 1, _MAX_THREADS)
        self._episodes = Episodes(settings, self.num_arenas, threads)
        self.metadata = {**self._episodes.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.render_mode = settings.render_mode
        self.steps_per_action = self._episodes.steps_per_action
        self.agents = list(self._episodes.agents)
        self.num_envs = self.num_arenas * len(self.agents)
        if self.num_envs > _MAX_ROWS:
            raise ValueError(f"{self.num_envs} agents are over {_MAX_ROWS}; lower num_arenas")
        self._all_rows = np.ones(self.num_envs, np.bool_)
        self.single_observation_space = _spaces.observation_space()
        self.single_action_space = _spaces.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        """Resets all the arenas, arena `i` with `seed + i`."""
        if options and "reset_mask" in options:
            raise ValueError("arenas reset all together, or by themselves; leave out reset_mask")
        rows = self._episodes.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        return _spaces.by_part(rows), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Arrays, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        numbers = _spaces.whole_numbers(actions, (self.num_envs, 4))
        rows, rewards, terminated, truncated, active = self._episodes.step(numbers)
        # Gymnasium's wrappers want, beside each key, a mask of the rows that have it.
        info = {"active": active, "_active": self._all_rows.copy()}
        return _spaces.by_part(rows), rewards, terminated, truncated, info

    def render(self) -> tuple[Any, ...] | None:
        """For each row, its arena from above, with no fog."""
        pictures = [self._episodes.render(index) for index in range(self.num_arenas)]
        return tuple(picture for picture in pictures for _ in self.agents)

    def result(self, index: int) -> MatchResult | None:
        """The result of an arena's match, between the step that ends it and the next."""
        return self._episodes.result(index)

    def save_replay(self, path: str | os.PathLike[str], index: int) -> None:
        """Writes an arena's episode so far. It needs `record=True`."""
        self._episodes.save_replay(path, index)
