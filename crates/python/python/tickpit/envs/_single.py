"""One seat of an arena as a Gymnasium environment."""

import os
from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arenas import ArenaLike
from ..results import MatchResult
from ._encoding import Flags, Observation
from ._episodes import Episodes, State
from ._settings import Options, Settings
from ._step import Info


class GymArena(gymnasium.Env[Observation, ArrayLike]):
    """The other seats go to `bots`, else to the arena's `fillWithBots`, else to `hunter`."""

    metadata = {"render_modes": ["rgb_array"]}

    def __init__(
        self, arena: ArenaLike, *, seat: str = "player-1", **options: Unpack[Options]
    ) -> None:
        settings = Settings(arena, options, only_agent=str(seat))
        self._episodes = Episodes(settings)
        self._encoding = settings.encoding
        self._is_playing = False
        self.metadata = self._episodes.metadata
        self.render_mode = settings.render_mode
        self.steps_per_action = self._episodes.steps_per_action
        self.observation_space = self._encoding.observation_space()
        self.action_space = self._encoding.action_space()
        self.state_space = self._episodes.state_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        rows = self._episodes.reset(seed, options)
        super().reset(seed=None if seed is None else int(seed))
        return self._go_on_from(rows)

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, Info]:
        if not self._is_playing:
            raise gymnasium.error.ResetNeeded("no episode is in play; call reset() first")
        step = self._episodes.step(self._encoding.checked_actions(action)[None])
        self._is_playing = not step.endings
        (observation,) = self._encoding.by_agent(step.observations)
        (info,) = self._episodes.with_masks(step.infos())
        return observation, step.rewards.item(), step.terminated.item(), step.truncated.item(), info

    def get_state(self) -> State:
        """The episode as it stands, for `set_state`."""
        return self._episodes.get_state()

    def set_state(self, state: State) -> tuple[Observation, Info]:
        """Goes back to a state, and returns what `reset` does."""
        return self._go_on_from(self._episodes.set_state(state))

    def _go_on_from(self, rows: NDArray[np.float32]) -> tuple[Observation, Info]:
        (self._is_playing,) = self._episodes.in_play()
        return self._encoding.by_agent(rows)[0], self._episodes.with_masks()[0]

    def action_masks(self) -> Flags:
        """A flag for each value of each number of an action, end to end."""
        return self._episodes.action_masks().ravel()

    def state(self) -> NDArray[np.float32]:
        """The whole match with no fog, for a critic."""
        return self._episodes.global_state().ravel()

    def state_columns(self) -> list[str]:
        """The name of each number of `state()`."""
        return self._episodes.state_columns()

    def render(self) -> Any:
        """The whole arena from above, with no fog."""
        return self._episodes.render()

    def result(self) -> MatchResult | None:
        """The match's result. It has none yet if others play on after the agent has lost."""
        return self._episodes.result()

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Writes the episode so far. It needs `record=True`."""
        self._episodes.save_replay(path)
