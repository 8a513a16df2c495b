"""A trained policy as a bot, for a served match or `tickpit run --exec`."""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace
from numpy.typing import ArrayLike

from .. import _native
from .._bot import Bot, Decision
from .._wire import encode
from ..actions import AnyAction
from ..view import View
from . import _spaces
from ._settings import checked_steps
from ._spaces import Arrays

_TICKS_PER_STEP = 3
_DEFAULT_TURN_SECONDS = 0.25

_decode_actions = msgspec.json.Decoder(list[AnyAction]).decode


class PolicyBot(Bot):
    """Plays a policy with the observations and actions that it was trained on."""

    def __init__(
        self, policy: Callable[[Arrays], ArrayLike], *, steps_per_action: int | None = None
    ) -> None:
        """By default it acts once a lockstep turn, and on other clocks every 5 steps."""
        self._policy = policy
        self._steps_per_action = checked_steps(steps_per_action)
        self._encoder = _native.Encoder()
        self._map: object = None
        self._due_tick = 0

    def __getstate__(self) -> dict[str, object]:
        # A league copies the bot for each seat. An encoder cannot be copied, and `observe` makes
        # another for a map that is new to it.
        return {**vars(self), "_encoder": None, "_map": None}

    def observe(self, view: View) -> None:
        frame = view.frame
        # Each match, and each client of one, has a map of its own.
        if view.map is not self._map:
            self._map, self._encoder, self._due_tick = view.map, _native.Encoder(), 0
            observation = replace(frame.observation, visible_tiles=list(view.map.values()))
            frame = replace(frame, observation=observation, arena_baseline=view.baseline)
        # A scenario's pause cuts an action short, in training too.
        if view.state.phase == "paused":
            self._due_tick = 0
        self._encoder.take(encode(frame))

    def act(self, view: View) -> Decision:
        if view.state.tick < self._due_tick:
            return None
        ticks = self._ticks_per_action(view)
        self._due_tick = view.state.tick + ticks
        observation = _spaces.by_agent(self._encoder.observe()[None])[0]
        action = _spaces.whole_numbers(self._policy(observation), (4,)).tolist()
        return _decode_actions(self._encoder.actions_json(action, ticks / view.baseline.tick_rate))

    def _ticks_per_action(self, view: View) -> int:
        if self._steps_per_action:
            return self._steps_per_action * _TICKS_PER_STEP
        return round(
            (view.baseline.turn_seconds or _DEFAULT_TURN_SECONDS) * view.baseline.tick_rate
        )
