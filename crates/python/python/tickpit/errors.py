"""What a client raises."""


class TickpitError(Exception):
    """The base of this package's errors."""


class RefusedError(TickpitError):
    """The server said no. docs/protocol.md lists the codes."""

    def __init__(self, code: str, message: str, field: str | None = None) -> None:
        super().__init__(code, message, field)
        self.code = code
        self.message = message
        self.field = field

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"


class DisconnectedError(TickpitError, ConnectionError):
    """The server cannot be reached, or has closed the stream for good."""
