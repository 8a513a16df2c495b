"""Taking a seat, over HTTP."""

from urllib.parse import quote

import httpx

from ._http import Reply, bearer, data_of, options, unreachable
from ._network import raise_if_untrusted
from ._wire import Wire
from .errors import TickpitError

DEFAULT_URL = "http://127.0.0.1:7700"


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


def join(
    gaii: str,
    url: str = DEFAULT_URL,
    *,
    template: str | None = None,
    opponent: str | None = None,
    arena_id: str | None = None,
    join_code: str | None = None,
    team: str | None = None,
    key: str | None = None,
) -> Seat:
    """Joins a template's lobby or the arena with an id. With neither, it duels a house bot.

    A name that an account owns needs that account's `key`.
    """
    route, body = _request(gaii, url, template, opponent, arena_id, join_code, team)
    try:
        return data_of(
            httpx.post(route, json=body, headers=bearer(key), **options(url)), Reply[Seat]
        )
    except (httpx.HTTPError, httpx.InvalidURL) as cause:
        raise_if_untrusted(url, cause)
        raise unreachable(url, cause) from None


async def join_async(
    gaii: str,
    url: str = DEFAULT_URL,
    *,
    template: str | None = None,
    opponent: str | None = None,
    arena_id: str | None = None,
    join_code: str | None = None,
    team: str | None = None,
    key: str | None = None,
) -> Seat:
    """As `join`."""
    route, body = _request(gaii, url, template, opponent, arena_id, join_code, team)
    try:
        async with httpx.AsyncClient(**options(url)) as http:
            return data_of(await http.post(route, json=body, headers=bearer(key)), Reply[Seat])
    except (httpx.HTTPError, httpx.InvalidURL) as cause:
        raise_if_untrusted(url, cause)
        raise unreachable(url, cause) from None


def seat_with(token: str, url: str = DEFAULT_URL) -> Seat:
    """The seat that has this token, such as one that the host has reserved."""
    api, token = f"{url.rstrip('/')}/api", token.strip()
    no_seat = TickpitError(
        "that is no seat's token; give the `token` of one of the arena's `seats`"
    )
    if not (token and token.isascii() and token.isprintable()):
        raise no_seat
    try:
        with httpx.Client(headers=bearer(token), **options(url)) as http:
            holder = data_of(http.get(f"{api}/whoami"), Reply[_Holder])
            if holder.role != "player":
                raise no_seat
            arena = _arena_url(url, holder.arena_id)
            players = data_of(http.get(arena), Reply[_Arena]).players
    except (httpx.HTTPError, httpx.InvalidURL) as cause:
        raise_if_untrusted(url, cause)
        raise unreachable(url, cause) from None
    player = next((each for each in players if each.player_id == holder.player_id), None)
    if not player:
        raise no_seat
    return _seat(url, holder.arena_id, player, token)


def owned_seat(gaii: str, url: str, arena_id: str, key: str) -> Seat | None:
    """The seat of that name, if the arena has one already and this account's key opens it."""
    try:
        with httpx.Client(headers=bearer(key), **options(url)) as http:
            arena = http.get(_arena_url(url, arena_id))
            players = data_of(arena, Reply[_Arena]).players if arena.is_success else []
            seats = (_seat(url, arena_id, each, key) for each in players if each.gaii == gaii)
            return next((seat for seat in seats if http.head(seat.frame_url).is_success), None)
    except (httpx.HTTPError, httpx.InvalidURL) as cause:
        raise_if_untrusted(url, cause)
        raise unreachable(url, cause) from None


def _arena_url(url: str, arena_id: str) -> str:
    return f"{url.rstrip('/')}/api/arenas/{quote(arena_id, safe='')}"


def _seat(url: str, arena_id: str, player: _Player, token: str) -> Seat:
    route = f"{_arena_url(url, arena_id)}/players/{quote(player.gaii, safe='')}"
    return Seat(
        arena_id=arena_id,
        player_id=player.player_id,
        gaii=player.gaii,
        token=token,
        stream_url=f"{route.replace('http', 'ws', 1)}/stream?token={token}",
        frame_url=f"{route}/frame",
        actions_url=f"{route}/actions",
        team=player.team,
    )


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
    return f"{_arena_url(url, arena_id)}/players", {**player, "joinCode": join_code}
