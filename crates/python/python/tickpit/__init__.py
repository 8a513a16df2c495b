"""Bots and reinforcement-learning environments for the tickpit arena server."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import _native
from ._async_client import AsyncClient
from ._bot import AsyncBot, Bot, Decision
from ._client import Client
from ._launch import main, play_stdio
from .actions import (
    Action,
    Aim,
    Command,
    Debug,
    DebugCircle,
    DebugLine,
    Defend,
    Drone,
    Hack,
    Kick,
    Move,
    Project,
    Recover,
    Release,
    Scan,
    Signal,
    Siphon,
    Tow,
    Wait,
    Withdraw,
)
from .errors import DisconnectedError, RefusedError, TickpitError
from .frames import Frame
from .known_map import KnownMap
from .notices import Notice
from .results import MatchResult
from .seats import Seat, join, join_async, seat_with
from .space import Point, Position
from .view import View

__version__ = _native.VERSION

if TYPE_CHECKING:
    from .envs import Opponent, PolicyBot, Rewards, gym_env, parallel_env, sb3_env, vector_env
else:
    # NumPy and Gymnasium are slow to load, and `--exec` starts a new bot for every match.
    def __getattr__(name: str) -> object:
        if name in __all__:
            return getattr(import_module(".envs", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Action",
    "Aim",
    "AsyncBot",
    "AsyncClient",
    "Bot",
    "Client",
    "Command",
    "Debug",
    "DebugCircle",
    "DebugLine",
    "Decision",
    "Defend",
    "DisconnectedError",
    "Drone",
    "Frame",
    "Hack",
    "Kick",
    "KnownMap",
    "MatchResult",
    "Move",
    "Notice",
    "Opponent",
    "Point",
    "PolicyBot",
    "Position",
    "Project",
    "Recover",
    "RefusedError",
    "Release",
    "Rewards",
    "Scan",
    "Seat",
    "Signal",
    "Siphon",
    "TickpitError",
    "Tow",
    "View",
    "Wait",
    "Withdraw",
    "gym_env",
    "join",
    "join_async",
    "main",
    "parallel_env",
    "play_stdio",
    "sb3_env",
    "seat_with",
    "vector_env",
]
