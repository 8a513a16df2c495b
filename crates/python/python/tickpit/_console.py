"""What a bot in a league tells the person who runs it."""

import sys
import threading
from contextlib import suppress
from typing import TextIO


def printable(text: str) -> str:
    """The text, with whatever could act on a terminal written as an escape."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def say(line: str, stream: TextIO | None = None) -> None:
    """Writes to stderr by default. A name that the stream cannot encode must not stop the bot."""
    stream = stream or sys.stderr
    encoding = stream.encoding or "utf-8"
    stream.write(printable(line).encode(encoding, "backslashreplace").decode(encoding) + "\n")
    stream.flush()


class Outage:
    """Says once that the server is away, however many requests and streams find it so."""

    def __init__(self) -> None:
        self._told = threading.Lock()
        """Held from an outage's first failure until its end."""

    def note(self, cause: str) -> None:
        if self._told.acquire(blocking=False):
            say(f"{cause}; trying until it works")

    def end(self) -> None:
        with suppress(RuntimeError):
            self._told.release()
