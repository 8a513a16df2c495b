"""When a client connects again, and when it gives up."""

import logging
import random
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgspec
from websockets.exceptions import ConnectionClosed, InvalidStatus, InvalidURI, WebSocketException

from ._exchange import Refusal
from ._network import is_loopback, raise_if_untrusted
from ._wire import Wire
from .errors import DisconnectedError
from .seats import Seat

log = logging.getLogger("tickpit")

FAILURES = (OSError, WebSocketException)

_FIRST_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 2.0
CLOSE_UNREADABLE = 1008
CLOSE_TAKEN_OVER = 4001
_FINAL_CLOSES = {
    CLOSE_UNREADABLE: "the server could not read a message; send smaller commands",
    CLOSE_TAKEN_OVER: "a newer connection has taken this seat; use one client for a seat",
    4004: "the arena or the seat is gone; join again",
}


class _Reply(Wire, frozen=True):
    error: Refusal


class ClosedError(DisconnectedError):
    """The server has closed the stream with a code that rules out another try."""

    def __init__(self, close_code: int) -> None:
        super().__init__(close_code)
        self.close_code = close_code

    def __str__(self) -> str:
        return _FINAL_CLOSES[self.close_code]


def is_temporary(status: int) -> bool:
    """Whether a request that the server or a proxy answered so may work later."""
    return status in (408, 429) or status >= 500


def pauses() -> Iterator[float]:
    """The seconds to wait between tries, which grow to a limit."""
    seconds = _FIRST_PAUSE_SECONDS
    while True:
        # The jitter keeps a restarted server's players from all coming back at once.
        yield seconds * random.SystemRandom().uniform(0.5, 1)
        seconds = min(2 * seconds, _LONGEST_PAUSE_SECONDS)


class Redial:
    def __init__(
        self, seat: Seat | str, patience_seconds: float, frames_per_second: float | None = None
    ) -> None:
        self._parts = urlsplit(seat if isinstance(seat, str) else seat.stream_url)
        self._query = {**dict(parse_qsl(self._parts.query)), "tiles": "delta"}
        # The query holds the token.
        self._shown = self._parts._replace(query="").geturl()
        if frames_per_second is not None:
            self._query["framesPerSecond"] = str(frames_per_second)
        # On one machine, bytes cost less than the time to compress them.
        is_local = is_loopback(self._shown)
        if not is_local:
            self._query.setdefault("compact", "1")
        self.options: dict[str, Any] = {
            "max_size": None,
            "max_queue": None,
            "compression": "deflate" if "compact" in self._query else None,
            "proxy": None if is_local else True,
        }
        """The keywords for `connect`."""
        self._patience_seconds = patience_seconds
        self._deadline: float | None = None
        self._pauses = pauses()

    def next_url(self, last_frame_id: int | None) -> str:
        """The URL for a try at connecting. It asks for all mail after the last frame taken in."""
        if last_frame_id is not None:
            self._query["lastFrameId"] = str(last_frame_id)
        url = self._parts._replace(query=urlencode(self._query)).geturl()
        # The first try names no frame, since an earlier process may have read the seat's mail.
        # But it may take mail and then fail, so the tries after it ask for all.
        self._query.setdefault("lastFrameId", "0")
        return url

    def succeed(self) -> None:
        """A message has come. A socket that opens and is closed at once does not count."""
        self._deadline = None

    def pause_after(self, failure: Exception) -> float:
        """The seconds to wait before the next try. It raises if there is to be none."""
        self._raise_if_final(failure)
        now = time.monotonic()
        if self._deadline is None:
            self._deadline = now + self._patience_seconds
            self._pauses = pauses()
            log.info("lost %s (%s)", self._shown, failure)
        if now >= self._deadline:
            raise DisconnectedError(
                f"no connection to {self._shown} for {self._patience_seconds:g} s ({failure}); "
                "check the server, or raise reconnect_seconds"
            ) from None
        return min(next(self._pauses), self._deadline - now)

    def _raise_if_final(self, failure: Exception) -> None:
        raise_if_untrusted(self._shown, failure)
        match failure:
            case InvalidURI():
                raise ValueError(
                    f"{self._shown!r} is no stream; give a seat or its stream_url"
                ) from None
            case ConnectionClosed(rcvd=close) if close and close.code in _FINAL_CLOSES:
                raise ClosedError(close.code) from None
            case InvalidStatus(response=response):
                if is_temporary(response.status_code):
                    return
                try:
                    reply = msgspec.json.decode(response.body, type=_Reply)
                except msgspec.DecodeError:
                    raise DisconnectedError(f"{self._shown}: {failure}; check the URL") from None
                raise reply.error.as_error() from None
