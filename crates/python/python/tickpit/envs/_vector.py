"""Many copies of an arena as one Gymnasium vector environment."""

import os
from typing import Any, Unpack

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .._arenas import ArenaLike
from ..results import MatchResult
from ._checks import in_range, is_set
from ._encoding import Flags, Observation
from ._episodes import Episodes, State
from ._settings import Options, Settings
from ._step import Info, Step, every_row

# Rust ends the process when it runs out of memory, so a slip of the finger is stopped here.
_MAX_ROWS = 65536
_MAX_THREADS = 1024

_AUTORESET_MODES = {"nextstep": AutoresetMode.NEXT_STEP, "samestep": AutoresetMode.SAME_STEP}


class VectorArena(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Steps `num_arenas` matches in Rust, with the GIL released.

    Each agent of each arena is a row: row `i` is `agents[i % len(agents)]` in arena
    `i // len(agents)`. The rows of an arena end together, and it resets in the next step, where
    `info["active"]` is false for them. With `autoreset_mode="same-step"` it resets at once.
    """

    def __init__(
        self,
        arena: ArenaLike,
        num_arenas: int,
        *,
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Unpack[Options],
    ) -> None:
        if not is_set(options, "keep_agents", default=True):
            raise ValueError(
                "a vector environment resets each row that ends, so the rows of an arena must end "
                "together; leave out keep_agents, or use parallel_env"
            )
        settings = Settings(arena, {**options, "keep_agents": True})
        self.num_arenas = in_range("num_arenas", num_arenas, 1, _MAX_ROWS)
        threads = in_range("threads", threads, 1, _MAX_THREADS)
        mode = _checked_mode(autoreset_mode)
        self._same_step = mode == AutoresetMode.SAME_STEP
        self._episodes = Episodes(settings, self.num_arenas, threads, self._same_step)
        self._encoding = settings.encoding
        self.metadata = {**self._episodes.metadata, "autoreset_mode": mode}
        self.render_mode = settings.render_mode
        self.steps_per_action = self._episodes.steps_per_action
        self.agents = list(self._episodes.agents)
        self.num_envs = self.num_arenas * len(self.agents)
        if (rows := self.num_envs + self.num_arenas * len(settings.opponents)) > _MAX_ROWS:
            raise ValueError(f"{rows} agents are over {_MAX_ROWS}; lower num_arenas")
        self.single_observation_space = self._encoding.observation_space()
        self.single_action_space = self._encoding.action_space()
        self.single_state_space = self._episodes.state_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.state_space = batch_space(self.single_state_space, self.num_arenas)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Resets all the arenas, arena `i` with `seed + i`."""
        if options and "reset_mask" in options:
            raise ValueError("arenas reset all together, or by themselves; leave out reset_mask")
        rows = self._episodes.reset(seed, options)
        super().reset(seed=None if seed is None else int(seed))
        return self._encoding.batched(rows), self._with_masks({})

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Info]:
        step = self._play(actions)
        info = step.batched_info()
        if step.endings and self._same_step:
            last, has_ended = np.full(self.num_envs, None), step.terminated | step.truncated
            for row, observation in self._last_observations(step):
                last[row] = observation
            info.update(final_info=dict(info), _final_info=has_ended)
            info.update(final_obs=last, _final_obs=has_ended)
        observations = self._encoding.batched(step.observations)
        return observations, step.rewards, step.terminated, step.truncated, self._with_masks(info)

    def _play(self, actions: ArrayLike) -> Step:
        return self._episodes.step(self._encoding.checked_actions(actions, self.num_envs))

    def _last_observations(self, step: Step) -> list[tuple[int, Observation]]:
        """Each row that the step has both ended and reset."""
        ended = ((it.row, it.observation) for it in step.endings if it.observation is not None)
        return [(row, self._encoding.by_agent(last[None])[0]) for row, last in ended]

    def _with_masks(self, info: Info) -> Info:
        if not self._encoding.continuous_actions:
            info.update(action_mask=self.action_masks(), _action_mask=every_row(self.num_envs))
        return info

    def get_state(self) -> State:
        """Every arena's episode as it stands, for `set_state`."""
        return self._episodes.get_state()

    def set_state(self, state: State) -> tuple[Observation, Info]:
        """Goes back to a state, and returns what `reset` does."""
        return self._encoding.batched(self._episodes.set_state(state)), self._with_masks({})

    def action_masks(self) -> Flags:
        """For each row, a flag for each value of each number of an action, end to end."""
        return self._episodes.action_masks()

    def state(self) -> NDArray[np.float32]:
        """For each arena, the whole match with no fog, for a critic."""
        return self._episodes.global_state()

    def state_columns(self) -> list[str]:
        """The name of each number in a row of `state()`."""
        return self._episodes.state_columns()

    def render(self) -> tuple[Any, ...] | None:
        """For each row, its arena from above, with no fog."""
        pictures = [self._episodes.render(index) for index in range(self.num_arenas)]
        return tuple(picture for picture in pictures for _ in self.agents)

    def result(self, index: int) -> MatchResult | None:
        """The result of an arena's match, between the step that ends it and the next."""
        return self._episodes.result(index)

    def save_replay(self, path: str | os.PathLike[str], index: int) -> None:
        """Writes the episode of an arena's last step. It needs `record=True`."""
        self._episodes.save_replay(path, index)


def _checked_mode(mode: AutoresetMode | str) -> AutoresetMode:
    """It takes Gymnasium's spellings too: `SameStep` and `SAME_STEP`."""
    name = mode.value if isinstance(mode, AutoresetMode) else str(mode)
    if found := _AUTORESET_MODES.get(name.lower().replace("-", "").replace("_", "")):
        return found
    raise ValueError(f"autoreset_mode is {mode!r}; give 'next-step' or 'same-step'")
