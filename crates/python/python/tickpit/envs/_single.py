"""One seat of an arena as a Gymnasium environment."""

import os
from typing import Any, Unpack

import gymnasium
from gymnasium.utils import EzPickle
from numpy.typing import ArrayLike

from ..results import MatchResult
from . import _spaces
from ._episodes import Episodes
from ._settings import ArenaName, Options, Settings
from ._spaces import Arrays


class GymArena(gymnasium.Env[Arrays, ArrayLike], EzPickle):
    """The other seats go to `bots`, else to the arena's `fillWithBots`, else to `hunter`."""

    metadata = {"render_modes": ["rgb_array"]}

    def __init__(
        self, arena: ArenaName, *, seat: str = "player-1", **options: Unpack[Options]
    ) -> None:
        EzPickle.__init__(self, arena, seat=seat, **options)
        settings = Settings(arena, options, only_agent=str(seat))
        self._episodes = Episodes(settings)
        self._is_playing = False
        self.metadata = self._episodes.metadata
        self.render_mode = settings.render_mode
        self.steps_per_action = self._episodes.steps_per_action
        self.observation_space: gymnasium.Space[Any] = _spaces.observation_space()
        self.action_space = _spaces.action_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        rows = self._episodes.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        self._is_playing = True
        return _spaces.by_agent(rows)[0], {}

    def step(self, action: ArrayLike) -> tuple[Arrays, float, bool, bool, dict[str, Any]]:
        if not self._is_playing:
            raise gymnasium.error.ResetNeeded("no episode is in play; call reset() first")
        actions = _spaces.whole_numbers(action, (4,))[None]
        rows, rewards, terminated, truncated, _ = self._episodes.step(actions)
        ended, cut = terminated.item(), truncated.item()
        self._is_playing = not (ended or cut)
        return _spaces.by_agent(rows)[0], rewards.item(), ended, cut, {}

    def render(self) -> Any:
        """The whole arena from above, with no fog."""
        return self._episodes.render()

    def result(self) -> MatchResult | None:
        """The match's result. It has none yet if house bots play on after the agent is down."""
        return self._episodes.result()

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Writes the episode so far. It needs `record=True`."""
        self._episodes.save_replay(path)
