"""A player's side of the stream, with no I/O. Both clients and `--exec` drive one of these."""

import itertools
import secrets
from collections import deque

import msgspec
from msgspec.structs import replace

from ._wire import Wire, encode
from .actions import Command
from .baseline import Baseline
from .errors import RefusedError, TickpitError
from .frames import Frame
from .known_map import KnownMap
from .results import MatchResult
from .view import View


class Refusal(Wire, frozen=True):
    code: str
    message: str
    field: str | None = None

    def as_error(self) -> RefusedError:
        return RefusedError(self.code, self.message, self.field)


class _Message(Wire, frozen=True):
    """Any message of the server's. One of an unknown type has none of these, and is ignored."""

    frame: Frame | None = None
    result: MatchResult | None = None
    error: Refusal | None = None
    command_id: str | None = None
    request_id: str | int | None = None


_decode = msgspec.json.Decoder(_Message).decode


class Exchange:
    def __init__(self) -> None:
        self.view: View | None = None
        self.result: MatchResult | None = None
        self.last_frame_id: int | None = None
        self.unanswered: str | None = None
        """The text of the command that has no ack yet, to resend on a new connection."""
        self._unread: deque[Frame | MatchResult] = deque()
        # The server remembers a seat's ids, so those of an earlier process must not come again.
        self._prefix = secrets.token_hex(6)
        self._numbers = itertools.count(1)
        self._request_id = ""
        self._asked_turn: int | None = None
        self._answered_turn: int | None = None
        self._answer: str | Refusal = ""

    @property
    def has_news(self) -> bool:
        return bool(self._unread)

    def take(self, text: str | bytes) -> None:
        """Takes in one message from the server."""
        try:
            message = _decode(text)
        except msgspec.DecodeError as cause:
            raise TickpitError(
                f"cannot read {text[:80]!r} ({cause}); is it from tickpit?"
            ) from None
        if message.frame:
            self._add_frame(message.frame)
        elif message.result:
            self._unread.append(message.result)
        # A command that is too large to be read is refused without its id.
        elif self.unanswered and message.request_id in (self._request_id, None):
            if answer := message.error or message.command_id:
                self.unanswered, self._answer = None, answer
            if message.command_id:
                self._answered_turn = self._asked_turn

    def _add_frame(self, frame: Frame) -> None:
        self.last_frame_id = frame.state.frame_id
        last = self._unread[-1] if self._unread else None
        if isinstance(last, Frame) and last.state.session_id == frame.state.session_id:
            self._unread[-1] = _merged(last, frame)
        else:
            self._unread.append(frame)

    def next_view(self) -> View | None:
        """The next view, when `has_news`. None marks the end of a match, and sets `result`."""
        news = self._unread.popleft()
        if isinstance(news, MatchResult):
            self.result = news
            return None
        state, last = news.state, self.view
        baseline = self._baseline_of(news)
        if last and last.state.session_id == state.session_id:
            known = last.map
        else:
            known = KnownMap(baseline.map_width, baseline.map_height)
            self.result = self._answered_turn = None
        known.learn(news.observation.visible_tiles)
        # Not `awaiting_you`: after two missed turns that stays false until the player sends.
        is_open = state.turn is None or state.turn != self._answered_turn
        can_act = state.phase == "live" and news.observation.me.alive and is_open
        self.view = View(news, baseline, known, can_act)
        return self.view

    def _baseline_of(self, frame: Frame) -> Baseline:
        if frame.arena_baseline:
            return frame.arena_baseline
        if self.view:
            return self.view.baseline
        raise TickpitError("the first frame has no baseline; read the stream from its start")

    def ask(self, command: Command) -> str:
        """The message that sends a command. It answers the latest view's turn, if that has one."""
        self._request_id = f"{self._prefix}-{next(self._numbers)}"
        is_live = self.view is not None and self.view.state.phase == "live"
        self._asked_turn = self.view.state.turn if self.view and is_live else None
        message = {
            "type": "command",
            "actions": command.actions,
            "requestId": self._request_id,
            "turn": self._asked_turn,
            "debug": command.debug,
        }
        given = {key: value for key, value in message.items() if value is not None}
        self.unanswered = encode(given).decode()
        return self.unanswered

    def command_id(self) -> str:
        """The server's answer to the last command, once nothing is `unanswered`."""
        if isinstance(self._answer, Refusal):
            raise self._answer.as_error()
        return self._answer


def _merged(old: Frame, new: Frame) -> Frame:
    """The newer frame, with all that only the older would have told."""
    was, now = old.observation, new.observation
    earlier = [*was.earlier_action_results, *was.action_results, *now.earlier_action_results]
    observation = replace(
        now,
        visible_tiles=was.visible_tiles + now.visible_tiles,
        action_results=now.action_results or was.action_results,
        earlier_action_results=earlier if now.action_results else was.earlier_action_results,
        events=was.events + now.events,
        notices=was.notices + now.notices,
        incoming_hits=was.incoming_hits + now.incoming_hits,
        team_signals=was.team_signals + now.team_signals,
        intercepted_signals=was.intercepted_signals + now.intercepted_signals,
    )
    baseline = new.arena_baseline or old.arena_baseline
    return replace(new, observation=observation, arena_baseline=baseline)
