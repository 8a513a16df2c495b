# `__init__.py` reads these imports, and makes each when its name is first used.
from . import actions as actions
from . import baseline as baseline
from . import entities as entities
from . import errors as errors
from . import feedback as feedback
from . import frames as frames
from . import known_map as known_map
from . import notices as notices
from . import results as results
from . import seats as seats
from . import space as space
from . import view as view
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
from .envs import Opponent, PolicyBot, Rewards, gym_env, parallel_env, sb3_env, vector_env
from .errors import DisconnectedError, RefusedError, TickpitError
from .frames import Frame
from .known_map import KnownMap
from .notices import Notice
from .results import MatchResult
from .seats import Seat, join, join_async, seat_with
from .space import Point, Position
from .view import View

__version__: str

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
