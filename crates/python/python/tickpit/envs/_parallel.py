"""An arena as a PettingZoo parallel environment."""

import os
from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import ArrayLike, NDArray
from pettingzoo import ParallelEnv  # type: ignore[import-untyped]

from ..results import MatchResult
from . import _spaces
from ._episodes import Episodes
from ._settings import ArenaName, Options, Settings
from ._spaces import Arrays

Infos = dict[str, dict[str, Any]]

_NO_ACTION = np.zeros(4, np.int64)


class ParallelArena(ParallelEnv[str, Arrays, ArrayLike], EzPickle):  # type: ignore[misc]
    """A bundled arena or a file. Each seat that `bots` does not name is an agent, as `player-N`."""

    def __init__(self, arena: ArenaName, **options: Unpack[Options]) -> None:
        EzPickle.__init__(self, arena, **options)
        settings = Settings(arena, options)
        self._episodes = Episodes(settings)
        self.metadata = {**self._episodes.metadata, "name": "tickpit_v0", "is_parallelizable": True}
        self.render_mode = settings.render_mode
        self.steps_per_action = self._episodes.steps_per_action
        self.possible_agents = list(self._episodes.agents)
        self.agents: list[str] = []
        self._rows = {agent: row for row, agent in enumerate(self.possible_agents)}
        self.observation_spaces = {agent: _spaces.observation_space() for agent in self._rows}
        self.action_spaces = {agent: _spaces.action_space() for agent in self._rows}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Arrays], Infos]:
        observations = _spaces.by_agent(self._episodes.reset(seed))
        self.agents = list(self._rows)
        return dict(zip(self._rows, observations, strict=True)), {it: {} for it in self._rows}

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[dict[str, Arrays], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            if actions:
                raise RuntimeError("no agent is in play; call reset() first")
            return {}, {}, {}, {}, {}
        rows, rewards, terminated, truncated, _ = self._episodes.step(self._in_rows(actions))
        seats = [(agent, self._rows[agent]) for agent in self.agents]

        def named(values: list[Any]) -> dict[str, Any]:
            return {agent: values[row] for agent, row in seats}

        ended, cut = named(terminated.tolist()), named(truncated.tolist())
        self.agents = [agent for agent in self.agents if not (ended[agent] or cut[agent])]
        infos: Infos = {agent: {} for agent in ended}
        return named(_spaces.by_agent(rows)), named(rewards.tolist()), ended, cut, infos

    def _in_rows(self, actions: Mapping[str, ArrayLike]) -> NDArray[np.int64]:
        for agent in actions.keys() - self._rows.keys():
            raise ValueError(f"there is no agent {agent!r}; the agents are {self.agents}")
        for agent in self.agents:
            if agent not in actions:
                raise ValueError(f"{agent} has no action; give one for each of env.agents")
        rows: list[Any] = [actions.get(agent, _NO_ACTION) for agent in self._rows]
        return _spaces.whole_numbers(rows, (len(rows), 4))

    def render(self) -> NDArray[np.uint8] | None:
        """The whole arena from above, with no fog."""
        return self._episodes.render()

    def result(self) -> MatchResult | None:
        """The match's result. It has none yet if house bots outlast all the agents."""
        return self._episodes.result()

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Writes the episode so far. It needs `record=True`."""
        self._episodes.save_replay(path)
