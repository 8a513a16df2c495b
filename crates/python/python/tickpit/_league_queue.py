"""An account's requests to a league. They outlast restarts and outages."""

import secrets
import time
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import httpx

from ._console import Outage, say
from ._http import Reply, bearer, data_of, options, unreachable
from ._network import raise_if_untrusted
from ._redial import is_temporary, pauses
from ._wire import Wire
from .errors import RefusedError, TickpitError
from .results import MatchResult
from .seats import Seat

# The queue holds a request for 25 s, and all others are answered at once.
_QUEUE_TIMEOUT = httpx.Timeout(5, read=35)
_TIMEOUT_SECONDS = 10
_LAST_TRY_SECONDS = 3


class Assignment(Wire, frozen=True):
    """A match to play. With no seats, `waiting` says why there is none yet."""

    seats: list[Seat]
    waiting: str | None = None
    session_id: str = ""
    kind: str = ""
    opponent: str = ""


class _FinishedMatch(Wire, frozen=True):
    result: MatchResult


class LeagueQueue:
    def __init__(
        self, url: str, league: str, key: str, version: str | None, opponent: str | None
    ) -> None:
        """With an `opponent`, it asks for challenges in place of rated matches."""
        self.outage = Outage()
        self._url = url.rstrip("/")
        verb = "queue" if opponent is None else "challenges"
        self._route = f"{self._url}/api/leagues/{quote(league, safe='')}/{verb}"
        wish = {"version": version, "opponent": opponent, "instance": secrets.token_hex(8)}
        self._wish = {name: value for name, value in wish.items() if value is not None}
        self._http = httpx.Client(headers=bearer(key), **options(url))
        self._waiting: str | None = None

    def close(self) -> None:
        self._http.close()

    def ask(self) -> Assignment:
        """Waits a while for a match. During a match, it gives that match's seats at once."""
        response = self._request("POST", self._route, json=self._wish, timeout=_QUEUE_TIMEOUT)
        assignment = data_of(response, Reply[Assignment])
        if assignment.waiting and assignment.waiting != self._waiting:
            say(f"waiting: {assignment.waiting}")
        self._waiting = assignment.waiting
        return assignment

    def result_of(self, assignment: Assignment) -> MatchResult | None:
        """None while the match is in play, or if the server has kept no result."""
        route = f"{self._url}/api/matches/{quote(assignment.session_id, safe='')}"
        headers = bearer(assignment.seats[0].token)
        response = self._request("GET", route, headers=headers, timeout=_TIMEOUT_SECONDS)
        return data_of(response, Reply[_FinishedMatch]).result if response.is_success else None

    def leave(self, seat: Seat) -> None:
        """Forfeits. A refusal means that the seat is gone already."""
        with suppress(TickpitError):
            self._request(
                "DELETE", _route_of(seat), headers=bearer(seat.token), timeout=_TIMEOUT_SECONDS
            )

    def try_to_leave(self, seats: list[Seat]) -> None:
        """As `leave`, for a program that is stopping and cannot wait out an outage."""
        with suppress(httpx.HTTPError):
            for seat in seats:
                headers = bearer(seat.token)
                self._http.delete(_route_of(seat), headers=headers, timeout=_LAST_TRY_SECONDS)

    def _request(self, method: str, route: str, **keywords: Any) -> httpx.Response:
        delays = pauses()
        while True:
            try:
                response = self._http.request(method, route, **keywords)
            except (httpx.InvalidURL, httpx.UnsupportedProtocol) as cause:
                raise unreachable(self._url, cause) from None
            except httpx.HTTPError as cause:
                raise_if_untrusted(self._url, cause)
                self.outage.note(f"cannot reach {self._url} ({cause})")
            else:
                if not is_temporary(response.status_code):
                    self.outage.end()
                    return response
                self.outage.note(self._complaint(response))
            time.sleep(next(delays))

    def _complaint(self, response: httpx.Response) -> str:
        try:
            data_of(response, Reply[Wire])
        except RefusedError as refusal:
            return str(refusal)
        except TickpitError:
            pass  # It is a proxy's page.
        return f"{self._url} answered {response.status_code}"


def _route_of(seat: Seat) -> str:
    return seat.frame_url.removesuffix("/frame")
