"""Taking a seat, over HTTP."""

import ssl
from typing import Any, Generic, TypeVar
from urllib.parse import quote

import httpx
import msgspec

from ._exchange import Refusal
from ._network import is_loopback, raise_if_untrusted
from ._wire import Wire
from .errors import DisconnectedError, TickpitError

DEFAULT_URL = "http://127.0.0.1:7700"
_TIMEOUT_SECONDS = 30


class Seat(Wire, frozen=True):
    """A place in an arena. It outlives sockets and restarts, and its token is shown only once."""

    arena_id: str
    player_id: str
    gaii: str
    token: str
    stream_url: str
    frame_url: str
    actions_url: str
    team: str | None = None
    watch_url: str | None = None


class _Holder(Wire, frozen=True):
    role: str
    arena_id: str = ""
    player_id: str = ""


class _Player(Wire, frozen=True):
    player_id: str
    gaii: str
    team: str | None = None


class _Arena(Wire, frozen=True):
    players: list[_Player]


_Data = TypeVar("_Data", Seat, _Holder, _Arena)


class _Reply(Wire, Generic[_Data], frozen=True):
    data: _Data | None = None
    error: Refusal | None = None


def join(
    gaii: str,
    url: str = DEFAULT_URL,
    *,
    template: str | None = None,
    opponent: str | None = None,
    arena_id: str | None = None,
    join_code: str | None = None,
    team: str | None = None,
) -> Seat:
    """Joins a template's lobby or the arena with an id. With neither, it duels a house bot."""
    route, body = _request(gaii, url, template, opponent, arena_id, join_code, team)
    try:
        return _data(httpx.post(route, json=body, **_options(url)), _Reply[Seat])
    except (httpx.HTTPError, httpx.InvalidURL) as cause:
        raise_if_untrusted(url, cause)
        raise _unreachable(url, cause) from None


async def join_async(
    gaii: str,
    url: str = DEFAULT_URL,
    *,
    template: str | None = None,
    opponent: str | None = None,
    arena_id: str | None = None,
    join_code: str | None = None,
    team: str | None = None,
) -> Seat:
    """As `join`."""
    route, body = _request(gaii, url, template, opponent, arena_id, join_code, team)
    try:
        async with httpx.AsyncClient(**_options(url)) as http:
            return _data(await http.post(route, json=body), _Reply[Seat])
    except (httpx.HTTPError, httpx.InvalidURL) as cause:
        raise_if_untrusted(url, cause)
        raise _unreachable(url, cause) from None


def seat_with(token: str, url: str = DEFAULT_URL) -> Seat:
    """The seat that has this token, such as one that the host has reserved."""
    api, token = f"{url.rstrip('/')}/api", token.strip()
    no_seat = TickpitError(
        "that is no seat's token; give the `token` of one of the arena's `seats`"
    )
    if not (token and token.isascii() and token.isprintable()):
        raise no_seat
    try:
        with httpx.Client(headers={"Authorization": f"Bearer {token}"}, **_options(url)) as http:
            holder = _data(http.get(f"{api}/whoami"), _Reply[_Holder])
            if holder.role != "player":
                raise no_seat
            arena = f"{api}/arenas/{quote(holder.arena_id, safe='')}"
            players = _data(http.get(arena), _Reply[_Arena]).players
    except (httpx.HTTPError, httpx.InvalidURL) as cause:
        raise_if_untrusted(url, cause)
        raise _unreachable(url, cause) from None
    player = next((each for each in players if each.player_id == holder.player_id), None)
    if not player:
        raise no_seat
    route = f"{arena}/players/{quote(player.gaii, safe='')}"
    return Seat(
        arena_id=holder.arena_id,
        player_id=player.player_id,
        gaii=player.gaii,
        token=token,
        stream_url=f"{route.replace('http', 'ws', 1)}/stream?token={token}",
        frame_url=f"{route}/frame",
        actions_url=f"{route}/actions",
        team=player.team,
    )


def _options(url: str) -> dict[str, Any]:
    # The system's roots, which the stream uses too. Left alone, httpx would use certifi's.
    roots = ssl.create_default_context()
    return {"timeout": _TIMEOUT_SECONDS, "verify": roots, "trust_env": not is_loopback(url)}


def _request(
    gaii: str,
    url: str,
    template: str | None,
    opponent: str | None,
    arena_id: str | None,
    join_code: str | None,
    team: str | None,
) -> tuple[str, dict[str, str | None]]:
    api, player = f"{url.rstrip('/')}/api", {"gaii": gaii, "team": team}
    if arena_id is None:
        if join_code is not None:
            raise ValueError("a join code opens one arena; give that arena's id too")
        return f"{api}/play", {**player, "template": template, "opponent": opponent}
    if template is not None or opponent is not None:
        raise ValueError("an arena with an id is already set up; give no template or opponent")
    return f"{api}/arenas/{quote(arena_id, safe='')}/players", {**player, "joinCode": join_code}


def _data(response: httpx.Response, kind: type[_Reply[_Data]]) -> _Data:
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


def _unreachable(url: str, cause: Exception) -> DisconnectedError:
    return DisconnectedError(f"cannot reach {url} ({cause}); check it, or start `tickpit serve`")
