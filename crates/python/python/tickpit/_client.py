"""A seat's stream, for code that blocks."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Self

from websockets.sync.client import ClientConnection, connect

from ._bot import Bot, command_for, forgiving_lateness
from ._exchange import Exchange
from ._redial import FAILURES, Redial
from .actions import Action, Command, Debug
from .errors import DisconnectedError
from .results import MatchResult
from .seats import Seat
from .view import View


class Client:
    """Plays a seat, given as itself or as its `stream_url`. Use it from one thread.

    It connects when first used, and again whenever the connection drops, for up to
    `reconnect_seconds` at a stretch. In a real-time match, `frames_per_second` (0.2 to 20) gives
    fewer views, each with all that has happened since the last.
    """

    def __init__(
        self,
        seat: Seat | str,
        *,
        reconnect_seconds: float = 60,
        frames_per_second: float | None = None,
    ) -> None:
        self._redial = Redial(seat, reconnect_seconds, frames_per_second)
        self._exchange = Exchange()
        self._socket: ClientConnection | None = None
        self._closer = ExitStack()
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the stream. The seat stays, for another client to take up."""
        self._is_closed = True
        self._hang_up()

    @property
    def result(self) -> MatchResult | None:
        """How the match ended, once its views have all been read."""
        return self._exchange.result

    def __iter__(self) -> Iterator[View]:
        """The views of one match. Iterate again to wait for a rematch."""
        return iter(self.receive, None)

    def receive(self) -> View | None:
        """Waits for a view; None marks the match's end.

        Frames that have piled up come as one view: the latest, with the events, results, hits and
        signals of them all.
        """
        while not self._exchange.has_news:
            self._read()
        while self._read_what_has_come():
            pass
        return self._exchange.next_view()

    def send(self, *actions: Action, debug: Debug | None = None) -> str:
        """Sends a command, waits until the server has queued it, and returns its `commandId`.

        It runs once, however often the connection drops. Raises `RefusedError`.
        """
        text = self._exchange.ask(Command(actions, debug))
        if self._socket:
            try:
                self._socket.send(text)
            except FAILURES:
                pass  # Reading meets the same failure, after the frames that came before it.
        while self._exchange.unanswered:
            self._read()
        return self._exchange.command_id()

    def play(self, bot: Bot) -> MatchResult:
        """Has a bot play until the match ends."""
        for view in self:
            bot.observe(view)
            if view.can_act and (command := command_for(bot.act(view), view)):
                with forgiving_lateness(view):
                    self.send(*command.actions, debug=command.debug)
        assert self.result
        bot.finish(self.result)
        return self.result

    def _read(self) -> None:
        if self._is_closed:
            raise DisconnectedError("this client is closed; make another for the seat")
        try:
            if not self._socket:
                url = self._redial.next_url(self._exchange.last_frame_id)
                self._socket = self._closer.enter_context(connect(url, **self._redial.options))
                if self._exchange.unanswered:
                    self._socket.send(self._exchange.unanswered)
            text = self._socket.recv()
        except FAILURES as failure:
            pause = self._redial.pause_after(failure)
            self._hang_up()
            time.sleep(pause)
        else:
            self._redial.succeed()
            self._exchange.take(text)

    def _read_what_has_come(self) -> bool:
        if not self._socket:
            return False
        try:
            text = self._socket.recv(timeout=0)
        except FAILURES:
            return False
        self._exchange.take(text)
        return True

    def _hang_up(self) -> None:
        self._socket = None
        self._closer.close()
