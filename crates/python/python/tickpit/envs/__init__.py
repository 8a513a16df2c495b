"""The simulation in this process, for PettingZoo and Gymnasium. docs/training.md is its guide."""

import gymnasium

from ._parallel import ParallelArena
from ._policy_bot import PolicyBot
from ._settings import Options, Rewards
from ._single import GymArena
from ._spaces import COLUMNS, DEEDS, Arrays, action_space, observation_space
from ._vector import VectorArena

parallel_env = ParallelArena
gym_env = GymArena
vector_env = VectorArena

gymnasium.register("tickpit/Arena-v0", entry_point="tickpit.envs:GymArena")

__all__ = [
    "COLUMNS",
    "DEEDS",
    "Arrays",
    "GymArena",
    "Options",
    "ParallelArena",
    "PolicyBot",
    "Rewards",
    "VectorArena",
    "action_space",
    "gym_env",
    "observation_space",
    "parallel_env",
    "vector_env",
]
