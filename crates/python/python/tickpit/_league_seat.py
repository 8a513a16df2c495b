"""One seat of a league's match: its bot, and the thread that plays it."""

import ctypes
import logging
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from ._bot import Bot, command_for
from ._client import Client
from ._console import Outage, say
from ._league_queue import LeagueQueue
from ._makers import MakeBot
from ._redial import CLOSE_TAKEN_OVER, CLOSE_UNREADABLE, ClosedError, Redial
from .actions import Command
from .errors import DisconnectedError, RefusedError, TickpitError
from .results import MatchResult
from .seats import Seat
from .view import View

_RECONNECT_SECONDS = 60
# The library's defaults take 50 s to give a silent connection up, which is most of a time bank.
_KEEPALIVE_SECONDS = {"ping_interval": 3, "ping_timeout": 7, "close_timeout": 1}
# These are no fault of the command's. A new stream has a view of the turn that is still open.
_STREAM_REFUSALS = ("not-found", "unauthorized", "forbidden", "internal", "unavailable")

# With no handler, the library's traceback for a silent connection would pass for a bot's.
_socket_log = logging.getLogger("tickpit.websockets")
_socket_log.addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Lost:
    """The stream is gone for good, though the match may be in play."""

    player: "SeatPlayer"
    cause: TickpitError


Ending: TypeAlias = MatchResult | Lost | BaseException
"""How a seat's thread ended. An exception is to stop the program."""


class _LeagueRedial(Redial):
    """Notices a silent connection soon, and tells of an outage."""

    def __init__(self, seat: Seat, outage: Outage) -> None:
        super().__init__(seat, _RECONNECT_SECONDS)
        self.options.update(_KEEPALIVE_SECONDS, logger=_socket_log)
        self._outage = outage

    def succeed(self) -> None:
        if self._deadline is not None:
            self._outage.end()
        super().succeed()

    def pause_after(self, failure: Exception) -> float:
        seconds = super().pause_after(failure)
        self._outage.note(f"lost the match's stream ({failure})")
        return seconds


class _LeagueClient(Client):
    def __init__(self, seat: Seat, outage: Outage) -> None:
        super().__init__(seat)
        self._redial = _LeagueRedial(seat, outage)


class SeatPlayer:
    """It keeps its bot for the whole match, however many streams that takes."""

    def __init__(
        self, seat: Seat, make_bot: MakeBot, queue: LeagueQueue, on_end: Callable[[Ending], None]
    ) -> None:
        self._seat, self._make_bot, self._queue, self._on_end = seat, make_bot, queue, on_end
        self._bot: Bot | None = None
        self._has_failed = False
        self._is_stopped = False
        self._thinker: int | None = None
        """Its thread's id, while that runs the bot's code."""

    def start(self) -> None:
        """Connects and plays, until it calls `on_end`. It may be started again after that."""
        # A daemon, since a bot that is thinking must not hold up Ctrl-C.
        threading.Thread(target=self._run, name=self._seat.gaii, daemon=True).start()

    def stop(self) -> None:
        """The thread ends at its next view, and keeps the seat."""
        self._is_stopped = True

    def is_thinking(self) -> bool:
        return self._thinker is not None

    def abandon(self) -> None:
        """Shows where the bot is stuck, and ends its thread when that next runs Python code."""
        self.stop()
        thread = self._thinker
        if thread is not None and (frame := sys._current_frames().get(thread)):
            say("the match is over, and the bot is still running here:")
            traceback.print_stack(frame)
            # An endless loop would otherwise slow every later match.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread), ctypes.py_object(SystemExit)
            )

    def finish(self, result: MatchResult) -> None:
        """Gives the bot its result. The thread does this itself, unless it has lost its stream."""
        if self._bot is not None and not self._has_failed:
            try:
                self._bot.finish(result)
            except Exception:
                traceback.print_exc()

    def _run(self) -> None:
        ending: Ending
        try:
            with _LeagueClient(self._seat, self._queue.outage) as client:
                ending = self._play(client)
        except TickpitError as error:
            ending = Lost(self, error)
            if isinstance(error, ClosedError) and error.close_code == CLOSE_TAKEN_OVER:
                ending = TickpitError(f"{error}, and run one program with a key at a time")
        except BaseException as error:
            ending = error
        self._on_end(ending)

    def _play(self, client: Client) -> MatchResult:
        for view in client:
            if self._is_stopped:
                raise DisconnectedError("the program has stopped playing this seat")
            # A seat that has left goes on reading, for the result.
            if not self._has_failed and (command := self._think(view)):
                self._send(client, command)
        assert client.result
        self.finish(client.result)
        return client.result

    def _think(self, view: View) -> Command | None:
        self._thinker = threading.get_ident()
        try:
            # Making a bot may be slow, so it waits until the seat has shown up.
            if self._bot is None:
                self._bot = self._make_bot()
            self._bot.observe(view)
            return command_for(self._bot.act(view), view) if view.can_act else None
        except Exception:
            self._thinker = None
            self._forfeit()
            return None
        finally:
            self._thinker = None

    def _send(self, client: Client, command: Command) -> None:
        try:
            client.send(*command.actions, debug=command.debug)
        except RefusedError as refusal:
            if refusal.code in _STREAM_REFUSALS:
                raise
            if refusal.code not in ("stale-turn", "queue-full"):
                self._forfeit()
        except TickpitError as error:
            if isinstance(error, ClosedError) and error.close_code == CLOSE_UNREADABLE:
                self._forfeit()
            raise
        except Exception:  # The command holds something that JSON cannot.
            self._forfeit()

    def _forfeit(self) -> None:
        """Shows the exception in hand, and leaves so that the opponent does not wait."""
        self._has_failed = True
        if not self._is_stopped:
            traceback.print_exc()
            self._queue.leave(self._seat)
