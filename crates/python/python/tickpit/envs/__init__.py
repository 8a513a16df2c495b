"""The simulation in this process, for PettingZoo, Gymnasium and Stable-Baselines3.

docs/training.md is its guide.
"""

from typing import TYPE_CHECKING, Unpack

import gymnasium

from .._arenas import ArenaLike
from ._encoding import (
    ALL_COLUMNS,
    COLUMNS,
    DEEDS,
    Arrays,
    EncodingOptions,
    action_space,
    observation_space,
)
from ._episodes import State
from ._opponents import Opponent
from ._parallel import ParallelArena
from ._policy_bot import PolicyBot
from ._settings import Options, Rewards
from ._single import GymArena
from ._vector import VectorArena

if TYPE_CHECKING:
    from ._sb3 import Sb3Arena

parallel_env = ParallelArena
gym_env = GymArena
vector_env = VectorArena

gymnasium.register("tickpit/Arena-v0", entry_point="tickpit.envs:GymArena")


def sb3_env(
    arena: ArenaLike, num_arenas: int, *, threads: int = 1, **options: Unpack[Options]
) -> "Sb3Arena":
    """The batched form as a Stable-Baselines3 `VecEnv`. It needs that package."""
    from ._sb3 import Sb3Arena

    return Sb3Arena(arena, num_arenas, threads=threads, **options)


__all__ = [
    "ALL_COLUMNS",
    "COLUMNS",
    "DEEDS",
    "Arrays",
    "EncodingOptions",
    "GymArena",
    "Opponent",
    "Options",
    "ParallelArena",
    "PolicyBot",
    "Rewards",
    "State",
    "VectorArena",
    "action_space",
    "gym_env",
    "observation_space",
    "parallel_env",
    "sb3_env",
    "vector_env",
]
