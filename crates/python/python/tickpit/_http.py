"""A request's options and key, and the envelope of its reply."""

import ssl
from typing import Any, Generic, TypeVar

import httpx
import msgspec

from ._exchange import Refusal
from ._network import is_loopback
from ._wire import Wire
from .errors import DisconnectedError, TickpitError

_TIMEOUT_SECONDS = 30

_Data = TypeVar("_Data", bound=Wire)


class Reply(Wire, Generic[_Data], frozen=True):
    data: _Data | None = None
    error: Refusal | None = None


def options(url: str) -> dict[str, Any]:
    """The keywords for an httpx client."""
    # The system's roots, which the stream uses too. Left alone, httpx would use certifi's.
    roots = ssl.create_default_context()
    return {"timeout": _TIMEOUT_SECONDS, "verify": roots, "trust_env": not is_loopback(url)}


def bearer(key: str | None) -> dict[str, str]:
    """The headers that carry a key or a token, if there is one."""
    if not (key := (key or "").strip()):
        return {}
    # httpx would refuse it too, with the key in its message.
    if not (key.isascii() and key.isprintable()):
        raise TickpitError("the key has characters that no key has; copy it again")
    return {"Authorization": f"Bearer {key}"}


def data_of(response: httpx.Response, kind: type[Reply[_Data]]) -> _Data:
    try:
        reply = msgspec.json.decode(response.content, type=kind)
    except msgspec.DecodeError:
        reply = kind()
    if reply.error:
        raise reply.error.as_error()
    if not reply.data:
        status = response.status_code
        raise TickpitError(
            f"{response.url} answered {status} with no seat; is it a tickpit server?"
        )
    return reply.data


def unreachable(url: str, cause: Exception) -> DisconnectedError:
    return DisconnectedError(f"cannot reach {url} ({cause}); check it, or start `tickpit serve`")
