"""The batched form as a Stable-Baselines3 `VecEnv`."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from .._arenas import ArenaLike
from ._encoding import Observation
from ._settings import Options
from ._vector import VectorArena

try:
    from stable_baselines3.common.vec_env import VecEnv
    from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn
except ModuleNotFoundError as cause:
    cause.add_note("sb3_env needs Stable-Baselines3: pip install stable-baselines3")
    raise


class Sb3Arena(VecEnv):
    """Each agent of each arena is one of SB3's environments. `arenas` is the `vector_env`."""

    def __init__(
        self, arena: ArenaLike, num_arenas: int, *, threads: int = 1, **options: Unpack[Options]
    ) -> None:
        self.arenas = arenas = VectorArena(
            arena, num_arenas, threads=threads, autoreset_mode=AutoresetMode.SAME_STEP, **options
        )
        self._actions: NDArray[Any] = np.zeros(0)
        spaces = arenas.single_observation_space, arenas.single_action_space
        super().__init__(arenas.num_envs, *spaces)
        self.metadata["render_fps"] = arenas.metadata["render_fps"]

    def reset(self) -> Observation:
        seed, options = self._seeds[0], next(filter(None, self._options), None)
        self._reset_seeds()
        self._reset_options()
        return self.arenas.reset(seed=seed, options=options)[0]

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        step = self.arenas._play(self._actions)
        infos = step.infos()
        for row, last in self.arenas._last_observations(step):
            infos[row]["terminal_observation"] = last
            infos[row]["TimeLimit.truncated"] = bool(step.truncated[row])
        observations = self.arenas._encoding.batched(step.observations)
        rewards, dones = step.rewards.astype(np.float32), step.terminated | step.truncated
        return observations, rewards, dones, infos

    def get_images(self) -> Sequence[NDArray[Any] | None]:
        return self.arenas.render() or ()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.arenas, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise NotImplementedError(
            f"{attr_name} cannot be set on arenas that are running; make another sb3_env"
        )

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **keywords: Any
    ) -> list[Any]:
        """`action_masks`, `state` and `result` give what they would for each row on its own."""
        rows, seats = list(self._get_indices(indices)), len(self.arenas.agents)
        if method_name == "action_masks":
            return list(self.arenas.action_masks()[rows])
        if method_name == "state":
            return list(self.arenas.state()[[row // seats for row in rows]])
        if method_name == "result":
            return [self.arenas.result(row // seats) for row in rows]
        raise AttributeError(
            f"a row has no method {method_name!r}, only action_masks, state and result; "
            "`arenas` is the vector_env inside"
        )

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        self.arenas.close()
