"""An arena as a PettingZoo parallel environment."""

import os
from collections.abc import Mapping
from itertools import compress
from typing import Any, Unpack

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray
from pettingzoo import ParallelEnv  # type: ignore[import-untyped]

from .._arenas import ArenaLike
from ..results import MatchResult
from ._encoding import Flags, Observation
from ._episodes import Episodes, State
from ._settings import Options, Settings
from ._step import Info

Observations = dict[str, Observation]
Infos = dict[str, Info]


class ParallelArena(ParallelEnv[str, Observation, ArrayLike]):  # type: ignore[misc]
    """Each seat that `bots` does not name is an agent, as `player-N`."""

    def __init__(self, arena: ArenaLike, **options: Unpack[Options]) -> None:
        settings = Settings(arena, options)
        self._episodes = Episodes(settings)
        self._encoding = encoding = settings.encoding
        self.metadata = {**self._episodes.metadata, "name": "tickpit_v0", "is_parallelizable": True}
        self.render_mode = settings.render_mode
        self.steps_per_action = self._episodes.steps_per_action
        self.possible_agents = list(self._episodes.agents)
        self.agents: list[str] = []
        self._rows = {agent: row for row, agent in enumerate(self.possible_agents)}
        self._no_action = np.zeros(encoding.action_length, np.int64)
        self.observation_spaces = {agent: encoding.observation_space() for agent in self._rows}
        self.action_spaces = {agent: encoding.action_space() for agent in self._rows}
        self.state_space = self._episodes.state_space()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        return self._go_on_from(self._episodes.reset(seed, options))

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            if actions:
                raise RuntimeError("no agent is in play; call reset() first")
            return {}, {}, {}, {}, {}
        step = self._episodes.step(self._in_rows(actions))
        observations = self._named(self._encoding.by_agent(step.observations))
        rewards = self._named(step.rewards.tolist())
        ended, cut = self._named(step.terminated.tolist()), self._named(step.truncated.tolist())
        infos = self._named(self._episodes.with_masks(step.infos()))
        self.agents = [agent for agent in self.agents if not (ended[agent] or cut[agent])]
        return observations, rewards, ended, cut, infos

    def _in_rows(self, actions: Mapping[str, ArrayLike]) -> NDArray[np.float64]:
        for agent in actions.keys() - self._rows.keys():
            raise ValueError(f"there is no agent {agent!r}; the agents are {self.agents}")
        for agent in self.agents:
            if agent not in actions:
                raise ValueError(f"{agent} has no action; give one for each of env.agents")
        rows: list[Any] = [actions.get(agent, self._no_action) for agent in self._rows]
        return self._encoding.checked_actions(rows, len(rows))

    def _named(self, rows: Any) -> dict[str, Any]:
        return {agent: rows[self._rows[agent]] for agent in self.agents}

    def get_state(self) -> State:
        """The episode as it stands, for `set_state`."""
        return self._episodes.get_state()

    def set_state(self, state: State) -> tuple[Observations, Infos]:
        """Goes back to a state, and returns what `reset` does."""
        return self._go_on_from(self._episodes.set_state(state))

    def _go_on_from(self, rows: NDArray[np.float32]) -> tuple[Observations, Infos]:
        self.agents = list(compress(self._rows, self._episodes.in_play()))
        return self._named(self._encoding.by_agent(rows)), self._named(self._episodes.with_masks())

    def action_masks(self) -> dict[str, Flags]:
        """For each agent, a flag for each value of each number of an action, end to end."""
        return self._named(self._episodes.action_masks())

    def state(self) -> NDArray[np.float32]:
        """The whole match with no fog, for a critic."""
        return self._episodes.global_state().ravel()

    def state_columns(self) -> list[str]:
        """The name of each number of `state()`."""
        return self._episodes.state_columns()

    def render(self) -> NDArray[np.uint8] | None:
        """The whole arena from above, with no fog."""
        return self._episodes.render()

    def result(self) -> MatchResult | None:
        """The match's result. It has none yet if others play on after all the agents have lost."""
        return self._episodes.result()

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Writes the episode so far. It needs `record=True`."""
        self._episodes.save_replay(path)
