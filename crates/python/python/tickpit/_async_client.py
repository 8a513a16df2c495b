"""A seat's stream, for asyncio."""

import asyncio
from collections.abc import AsyncIterator
from typing import Self

from websockets.asyncio.client import ClientConnection, connect

from ._bot import AsyncBot, Bot, command_for, forgiving_lateness
from ._exchange import Exchange
from ._redial import FAILURES, Redial
from .actions import Action, Command, Debug
from .errors import DisconnectedError
from .results import MatchResult
from .seats import Seat
from .view import View


class AsyncClient:
    """As `Client`. Use it from one task at a time."""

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
        self._is_closed = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """As `Client.close`."""
        self._is_closed = True
        await self._hang_up()

    @property
    def result(self) -> MatchResult | None:
        """As `Client.result`."""
        return self._exchange.result

    async def __aiter__(self) -> AsyncIterator[View]:
        while view := await self.receive():
            yield view

    async def receive(self) -> View | None:
        """As `Client.receive`."""
        while not self._exchange.has_news:
            await self._read()
        while await self._read_what_has_come():
            pass
        return self._exchange.next_view()

    async def send(self, *actions: Action, debug: Debug | None = None) -> str:
        """As `Client.send`."""
        text = self._exchange.ask(Command(actions, debug))
        if self._socket:
            try:
                await self._socket.send(text)
            except FAILURES:
                pass  # Reading meets the same failure, after the frames that came before it.
        while self._exchange.unanswered:
            await self._read()
        return self._exchange.command_id()

    async def play(self, bot: Bot | AsyncBot) -> MatchResult:
        """As `Client.play`."""
        async for view in self:
            bot.observe(view)
            if not view.can_act:
                continue
            decision = await bot.act(view) if isinstance(bot, AsyncBot) else bot.act(view)
            if command := command_for(decision, view):
                with forgiving_lateness(view):
                    await self.send(*command.actions, debug=command.debug)
        assert self.result
        bot.finish(self.result)
        return self.result

    async def _read(self) -> None:
        if self._is_closed:
            raise DisconnectedError("this client is closed; make another for the seat")
        try:
            if not self._socket:
                url = self._redial.next_url(self._exchange.last_frame_id)
                self._socket = await connect(url, **self._redial.options)
                if self._exchange.unanswered:
                    await self._socket.send(self._exchange.unanswered)
            text = await self._socket.recv()
        except FAILURES as failure:
            pause = self._redial.pause_after(failure)
            await self._hang_up()
            await asyncio.sleep(pause)
        else:
            self._redial.succeed()
            self._exchange.take(text)

    async def _read_what_has_come(self) -> bool:
        if not self._socket:
            return False
        try:
            async with asyncio.timeout(0):
                text = await self._socket.recv()
        except FAILURES:
            return False
        self._exchange.take(text)
        return True

    async def _hang_up(self) -> None:
        socket, self._socket = self._socket, None
        if socket:
            await socket.close()
