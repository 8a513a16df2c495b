"""A trained policy as a bot, for a served match or `tickpit run --exec`."""

from collections.abc import Callable
from typing import Unpack

import msgspec
from msgspec.structs import replace
from numpy.typing import ArrayLike

from .. import _native
from .._bot import Bot, Decision
from .._wire import encode
from ..actions import AnyAction
from ..view import View
from ._checks import checked_steps, known_options
from ._encoding import Encoding, EncodingOptions
from ._opponents import Opponent

_TICKS_PER_STEP = 3
_DEFAULT_TURN_SECONDS = 0.25

_decode_actions = msgspec.json.Decoder(list[AnyAction]).decode


class PolicyBot(Bot):
    """Plays a policy with the observations and actions that it was trained on."""

    def __init__(
        self,
        policy: Callable[..., ArrayLike] | Opponent,
        *,
        steps_per_action: int | None = None,
        **options: Unpack[EncodingOptions],
    ) -> None:
        """By default it acts once a lockstep turn, and on other clocks every 5 steps."""
        self._player = policy if isinstance(policy, Opponent) else Opponent(policy)
        self._encoding = Encoding(known_options(options, EncodingOptions))
        if self._player.masked:
            self._encoding.require_masks()
        self._steps_per_action = checked_steps(steps_per_action)
        self._encoder = _native.Encoder(self._encoding)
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
            self._map, self._due_tick = view.map, 0
            self._encoder = _native.Encoder(self._encoding)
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
        (action,) = self._player.act(self._encoding, *self._encoder.observe()).tolist()
        return _decode_actions(self._encoder.actions_json(action, ticks / view.baseline.tick_rate))

    def _ticks_per_action(self, view: View) -> int:
        if self._steps_per_action:
            return self._steps_per_action * _TICKS_PER_STEP
        return round(
            (view.baseline.turn_seconds or _DEFAULT_TURN_SECONDS) * view.baseline.tick_rate
        )
